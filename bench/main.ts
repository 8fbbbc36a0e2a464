import { cpus } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { loadStock } from '../catalogs/building.js';
import { Contender } from './contender.js';
import { type Figures, format, measure } from './figures.js';
import { generateHome } from './generated-home.js';
import { replayReport } from './replay.js';

const { values: options, positionals: exportFiles } = parseArgs({
  allowPositionals: true,
  options: {
    sizes: { type: 'string', default: '5000,50000' },
    against: { type: 'string', default: 'iobroker.mcp@1.1.7' },
    alone: { type: 'boolean' },
    replay: { type: 'boolean' },
  },
});
const sizes = options.sizes.split(',').map(Number);
// npm runs a script in the package's folder, not in the one where it was typed.
const typedPath = (path: string): string => resolve(process.env.INIT_CWD ?? '', path);
const other = options.against.endsWith('.tgz') ? typedPath(options.against) : options.against;
const adapterSpecs = options.alone ? [undefined] : [undefined, other];

function table(size: number, figures: Figures, firstColumn: number): string {
  const rows = [...figures].map(([name, values]) => {
    const [ours, theirs] = values.slice(firstColumn, firstColumn + adapterSpecs.length);
    const ratios = ours && theirs?.map((value, index) => value / ours[index]!);
    return `| ${name} | ${format(ours)} | ${format(theirs)} | ${format(ratios)} |`;
  });
  const head = `| ${size.toLocaleString('en')} objects | This server | ${options.against} | That ÷ this |`;
  return [head, '| --- | --: | --: | --: |', ...rows].join('\n');
}

async function compare(): Promise<void> {
  const stock = await loadStock(exportFiles.map(typedPath));
  const servers: Contender[] = [];
  try {
    for (const size of sizes) {
      const home = generateHome(stock, size);
      for (const adapterSpec of adapterSpecs) {
        console.error(
          `Column ${servers.length + 1}: ${adapterSpec ?? 'this server'} with ${size} objects and ${home.devices.length} devices`,
        );
        servers.push(await Contender.create(home, adapterSpec));
      }
      home.objects = [];
      home.states = {};
    }
    stock.clear();
    const figures = await measure(servers);
    const machine = `${cpus().length} cores (${cpus()[0]?.model}), Node ${process.versions.node}`;
    console.log(
      [machine, ...sizes.map((size, index) => table(size, figures, index * adapterSpecs.length))].join('\n\n'),
    );
  } finally {
    for (const server of servers) await server.destroy();
  }
}

if (!options.replay) await compare();
console.log(await replayReport());
