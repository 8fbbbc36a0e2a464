import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';

const root = join(import.meta.dirname, '../..');
const read = (...path) => readFileSync(join(root, ...path), 'utf8');

const catalogs = {};
for (const file of readdirSync(join(root, 'src/i18n'))) {
  const language = /([a-z-]+)\.json$/.exec(file)?.[1];
  for (const [key, text] of language ? Object.entries(JSON.parse(read('src/i18n', file))) : [])
    if (key.startsWith('chart.')) (catalogs[language] ??= {})[key] = text;
}

const { output } = await build({
  input: join(import.meta.dirname, 'main.ts'),
  platform: 'browser',
  write: false,
  transform: { define: { CATALOGS: JSON.stringify(catalogs) } },
  output: { format: 'iife', minify: true },
});
const [{ code, moduleIds }] = output;

const bundled = new Set(
  moduleIds.flatMap((id) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(id.replaceAll('\\', '/'))?.[1] ?? []),
);
const licenses = [...bundled].flatMap((name) =>
  readdirSync(join(root, 'node_modules', name))
    .filter((file) => /^licen[cs]e/i.test(file))
    .map((file) => `${name}\n\n${read('node_modules', name, file)}`),
);
writeFileSync(join(root, 'dist/chart.licenses.txt'), licenses.join('\n\n'));

writeFileSync(
  join(root, 'dist/chart.html'),
  `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>ioBroker</title>
<style>${read('node_modules/uplot/dist/uPlot.min.css')}${read('src/chart/style.css')}</style>
<main></main>
<script>${code.replace(/<(?=\/script|!--)/gi, '\\x3c')}</script>
</html>
`,
);
