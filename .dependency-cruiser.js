// A folder imports only those on the lines above its own.
const LAYERS = [
  'common',
  'settings i18n rule-engine',
  'iobroker',
  'store catalog',
  'references',
  'access',
  'journal',
  'changes',
  'states objects files',
  'weather',
  'system devices',
  'control search',
  'scenes history messages',
  'timers',
  'outlook energy',
  'rules',
  'diagnostics pages',
  'upkeep',
  'auth',
  'http',
  'mcp',
  'tools resources prompts health',
  'console',
].map((line) => line.split(' '));

// These run without the server, and take only what is named from it.
const APART = {
  bridge: 'common/|i18n/|pages/html|pages/kit/',
  demo: 'common/',
  cli: 'common/|bridge/|demo/|store/move-store',
};

const importsOnly = (folder, allowed, to = {}) => ({
  name: `${folder}-imports`,
  severity: 'error',
  from: { path: `^src/${folder}/` },
  to: { path: '^src/', pathNot: `^src/(${folder}/|${allowed})`, ...to },
});

const importedOnlyBy = (name, from, path) => ({
  name,
  severity: 'error',
  from: { pathNot: from },
  to: { path, dependencyTypesNot: ['type-only'] },
});

export default {
  forbidden: [
    ...LAYERS.flatMap((folders, index) =>
      folders.map((folder) => importsOnly(folder, `(${LAYERS.slice(0, index).flat().join('|')})/`)),
    ),
    ...Object.entries(APART).map(([folder, allowed]) => importsOnly(folder, allowed)),
    importsOnly('chart', 'chart/', { dependencyTypesNot: ['type-only'] }),
    {
      name: 'folder-without-a-place',
      severity: 'error',
      from: { path: `^src/(?!(${[...LAYERS.flat(), ...Object.keys(APART), 'chart'].join('|')})/)[^/]+/` },
      to: {},
    },
    importedOnlyBy(
      'only-changes-write',
      '^src/(changes/kinds/|iobroker/iobroker.module)',
      '^src/iobroker/(database-writer|host-commands)',
    ),
    importedOnlyBy('only-jobs-take-steps', '^src/(changes/|upkeep/jobs/)', '^src/changes/kinds/job-steps'),
    importedOnlyBy('only-the-gate-applies', '^src/changes/', '^src/changes/kinds/(kinds|[a-z]+[.]kind)[.]ts'),
    importedOnlyBy('only-iobroker-has-the-adapter', '^src/(iobroker/|[^/]+$)', '^src/iobroker/host(ed-instance)?[.]ts'),
    importedOnlyBy('adapter-core-exits-without-a-controller', '^src/[^/]+$', '@iobroker/adapter-core'),
    {
      name: 'no-cycle',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    },
  ],
  options: { doNotFollow: { path: 'node_modules' }, exclude: '[.]spec[.]ts$', tsPreCompilationDeps: true },
};
