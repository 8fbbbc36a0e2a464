import { spawnSync } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { cachedFolder } from './cache.js';
import { run, runStep } from './run.js';

const TITLE = `Getting Node 22, since this is Node ${process.versions.node}`;

/** @returns {Promise<string>} the folder that holds `node` */
async function fromCondaForge() {
  const options = ['--yes', '--quiet', '--override-channels', '--channel', 'conda-forge'];
  const entry = await cachedFolder('node-22-conda', (folder) =>
    runStep(TITLE, 'micromamba', ['create', ...options, '--prefix', join(folder, 'env'), 'nodejs>=22.19,<23'], folder),
  );
  return join(entry, 'env', 'bin');
}

/** @returns {Promise<string>} the folder that holds `node` */
async function fromNpm() {
  // The package fetches its binary in an install script.
  const options = ['--no-audit', '--no-fund', '--loglevel=error', '--ignore-scripts=false'];
  const entry = await cachedFolder('node-22-npm', (folder) =>
    runStep(TITLE, 'npm', ['install', ...options, '--prefix', folder, 'node@^22.19'], folder),
  );
  return join(entry, 'node_modules', 'node', 'bin');
}

/**
 * Returns on Node 22.19 or later. On an older one it runs the same command line on Node 22 and exits.
 * @returns {Promise<void>}
 */
export async function ensureNode22() {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major > 22 || (major === 22 && minor >= 19)) return;
  const hasMicromamba = spawnSync('micromamba', ['--version']).status === 0;
  const bin = await (hasMicromamba ? fromCondaForge() : fromNpm());
  const env = { ...process.env, PATH: `${bin}${delimiter}${process.env.PATH}` };
  await run(join(bin, 'node'), process.argv.slice(1), { env });
  process.exit();
}
