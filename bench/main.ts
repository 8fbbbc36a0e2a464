import { cpus } from 'node:os';
import { setTimeout as pause } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { checkWritten, listRoom, readStates, readWildcard, search, writeState } from './calls.js';
import { Contender } from './contender.js';
import { generateHome } from './generated-home.js';
import { fanOutDelay, heapPerSession, stallBesideHeavyCalls, stallBesideNewObjects } from './load.js';
import { replayReport } from './replay.js';
import { medianTimes, timed } from './statistics.js';

const MB = 1024 ** 2;
const IDLE_MS = 15_000;

/** For each kind of work, one figure for each server. */
type Figures = Map<string, number[]>;

async function measure(servers: Contender[]): Promise<Figures> {
  const figures: Figures = new Map();
  const note = (name: string, values: number[]): void => {
    figures.set(name, values);
    console.error(`${name}: ${values.map(format).join(' | ')}`);
  };
  const once = async (name: string, work: (server: Contender) => Promise<number>): Promise<void> => {
    const values: number[] = [];
    for (const server of servers) values.push(await work(server));
    note(name, values);
  };
  const median = async (name: string, work: (server: Contender, repetition: number) => Promise<void>): Promise<void> =>
    note(`${name} (ms)`, await medianTimes(servers, work));
  const reads = async (suffix: string): Promise<void> => {
    await median(`get_states, 100 ids${suffix}`, (server, repetition) => readStates(server, repetition, 100));
    await median(`get_states, wildcard with 200 matches${suffix}`, readWildcard);
  };

  for (const server of servers) await server.stop();
  const firstListings: number[] = [];
  await once('Start until search_objects has answered (ms)', async (server) => {
    const started = performance.now();
    const ready = await timed(() => server.start().then(() => search(server, 0)));
    await listRoom(server, 0);
    firstListings.push(performance.now() - started);
    return ready;
  });
  note('Start until list_devices has answered too (ms)', firstListings);
  await pause(IDLE_MS);
  await once('Memory when idle (MB)', async (server) => (await server.memory()).rss / MB);
  await once('Heap when idle (MB)', async (server) => (await server.memory()).heap / MB);
  await median('search_objects', search);
  await median('list_devices for one room', listRoom);
  await reads('');
  await median('get_states, one id', (server, repetition) => readStates(server, repetition, 1));
  await median('set_state', writeState);
  for (const server of servers) await checkWritten(server);
  await median('Connecting', async (server) => (await server.connect()).close());
  await once('Memory after that work (MB)', async (server) => {
    // A server that has waited for the others has had time to give memory back.
    await search(server, 2).then(() => listRoom(server, 2));
    return (await server.memory()).rss / MB;
  });
  await once('Heap for each idle session (KB)', async (server) => (await heapPerSession(server)) / 1024);
  await once('Slowest cheap call beside heavy ones (ms)', stallBesideHeavyCalls);
  await once('Slowest cheap call while 5,000 objects are created (ms)', stallBesideNewObjects);

  for (const server of servers) {
    await server.stop();
    await server.start({ defaultUser: 'reader' });
    await readStates(server, 0, 1);
  }
  await reads(', restricted user');
  for (const server of servers) await server.stop();
  await once('Updates to 100 clients, p99 (ms)', async (server) => {
    await server.start({ defaultUser: 'admin' });
    await pause(IDLE_MS);
    return fanOutDelay(server).finally(() => server.stop());
  });
  return figures;
}

function format(value: number | undefined): string {
  if (value === undefined || Number.isNaN(value)) return '–';
  return value.toLocaleString('en', { maximumFractionDigits: value < 100 ? 1 : 0 });
}

function table(size: number, figures: Figures, firstColumn: number, columns: number): string {
  const rows = [...figures].map(([name, values]) => {
    const [ours, theirs] = values.slice(firstColumn, firstColumn + columns);
    return `| ${name} | ${format(ours)} | ${format(theirs)} | ${format(Number(theirs) / Number(ours))} |`;
  });
  const head = `| ${size.toLocaleString('en')} objects | This server | 1.1.7 | 1.1.7 ÷ this |`;
  return [head, '| --- | --: | --: | --: |', ...rows].join('\n');
}

const { values: options } = parseArgs({
  options: {
    sizes: { type: 'string', default: '5000,50000' },
    alone: { type: 'boolean' },
    replay: { type: 'boolean' },
  },
});
const sizes = options.sizes.split(',').map(Number);
const adapterSpecs = options.alone ? [undefined] : [undefined, 'iobroker.mcp@1.1.7'];
async function compare(): Promise<void> {
  const servers: Contender[] = [];
  try {
    for (const size of sizes) {
      for (const adapterSpec of adapterSpecs) {
        console.error(`Column ${servers.length + 1}: ${adapterSpec ?? 'this server'} with ${size} objects`);
        servers.push(await Contender.create(generateHome(size), adapterSpec));
      }
    }
    const figures = await measure(servers);
    const machine = `${cpus().length} cores (${cpus()[0]?.model}), Node ${process.versions.node}`;
    const tables = sizes.map((size, index) => table(size, figures, index * adapterSpecs.length, adapterSpecs.length));
    console.log([machine, ...tables].join('\n\n'));
  } finally {
    for (const server of servers) await server.destroy();
  }
}

if (!options.replay) await compare();
console.log(await replayReport());
