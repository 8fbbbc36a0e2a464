import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';

const here = import.meta.dirname;
const target = join(here, '../admin/custom');
const nodeStandIn = join(here, 'node-stand-in.ts');

const { output } = await build({
  input: join(here, 'main.ts'),
  platform: 'browser',
  transform: { inject: { 'URL.parse': [nodeStandIn, 'parseUrl'] } },
  resolve: {
    alias: {
      'node:net': nodeStandIn,
      'node:os': nodeStandIn,
      // The one function that the settings take from Nest.
      '@nestjs/common': join(here, '../node_modules/@nestjs/common/decorators/core/apply-decorators.js'),
    },
  },
  output: { file: join(target, 'settings.js'), format: 'esm', minify: true, codeSplitting: false },
});

const packageFolders = new Set(
  output[0].moduleIds.flatMap((id) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(id.replaceAll('\\', '/')) ?? []),
);
const licenses = [...packageFolders].flatMap((folder) =>
  readdirSync(folder)
    .filter((file) => /^licen[cs]e/i.test(file))
    .map((file) => `${folder.split('node_modules/').at(-1)}\n\n${readFileSync(join(folder, file), 'utf8')}`),
);
writeFileSync(join(target, 'licenses.txt'), licenses.join('\n\n'));
