import { cpus } from 'node:os';
import { setTimeout as pause } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { checkWritten, listRoom, readStates, readWildcard, search, writeState } from './calls.js';
import { Contender } from './contender.js';
import { generateHome } from './generated-home.js';
import { fanOutDelay, heapPerSession, stallBesideHeavyCalls, stallBesideNewObjects } from './load.js';
import { medianTime, timed } from './statistics.js';

const MB = 1024 ** 2;
const IDLE_MS = 15_000;

type Figures = Record<string, number>;

async function measure(server: Contender): Promise<Figures> {
  const figures: Figures = {};
  const note = async (name: string, measuring: Promise<number>): Promise<void> => {
    figures[name] = await measuring;
    console.error(`  ${name}: ${format(figures[name])}`);
  };
  const reads = async (suffix: string): Promise<void> => {
    await note(
      `get_states, 100 ids${suffix} (ms)`,
      medianTime((repetition) => readStates(server, repetition, 100)),
    );
    await note(
      `get_states, wildcard with 200 matches${suffix} (ms)`,
      medianTime((repetition) => readWildcard(server, repetition)),
    );
  };

  await server.stop();
  await note(
    'Start until list_devices has answered (ms)',
    timed(() => server.start().then(() => listRoom(server, 0))),
  );
  await pause(IDLE_MS);
  const idle = await server.memory();
  await note('Memory when idle (MB)', Promise.resolve(idle.rss / MB));
  await note('Heap when idle (MB)', Promise.resolve(idle.heap / MB));
  await note(
    'search_objects (ms)',
    medianTime((repetition) => search(server, repetition)),
  );
  await note(
    'list_devices for one room (ms)',
    medianTime((repetition) => listRoom(server, repetition)),
  );
  await reads('');
  await note(
    'get_states, one id (ms)',
    medianTime((repetition) => readStates(server, repetition, 1)),
  );
  await note(
    'set_state (ms)',
    medianTime((repetition) => writeState(server, repetition)),
  );
  await checkWritten(server);
  await note(
    'Connecting (ms)',
    medianTime(async () => (await server.connect()).close()),
  );
  await note(
    'Memory after that work (MB)',
    server.memory().then(({ rss }) => rss / MB),
  );
  await note(
    'Heap for each idle session (KB)',
    heapPerSession(server).then((bytes) => bytes / 1024),
  );
  await note('Slowest cheap call beside heavy ones (ms)', stallBesideHeavyCalls(server));
  await note('Slowest cheap call while 5,000 objects are created (ms)', stallBesideNewObjects(server));

  await server.stop();
  await server.start({ defaultUser: 'reader' });
  await listRoom(server, 0);
  await reads(', restricted user');
  await server.stop();
  await server.start({ defaultUser: 'admin' });
  await listRoom(server, 0);
  await note('Updates to 100 clients, p99 (ms)', fanOutDelay(server));
  return figures;
}

async function run(size: number, adapterSpec?: string): Promise<Figures> {
  console.error(`${adapterSpec ?? 'This server'} with ${size} objects`);
  const server = await Contender.create(generateHome(size), adapterSpec);
  try {
    return await measure(server);
  } finally {
    await server.destroy();
  }
}

function format(value: number | undefined): string {
  if (value === undefined || Number.isNaN(value)) return '–';
  return value.toLocaleString('en', { maximumFractionDigits: value < 100 ? 1 : 0 });
}

const { values: options } = parseArgs({
  options: { sizes: { type: 'string', default: '5000,50000' }, alone: { type: 'boolean' } },
});
const lines = [`${cpus().length} cores (${cpus()[0]?.model}), Node ${process.versions.node}`];
for (const size of options.sizes.split(',').map(Number)) {
  const ours = await run(size);
  const theirs = options.alone ? {} : await run(size, 'iobroker.mcp@1.1.7');
  lines.push(
    '',
    `| ${size.toLocaleString('en')} objects | This server | 1.1.7 | 1.1.7 ÷ this |`,
    '| --- | --: | --: | --: |',
  );
  for (const [name, value] of Object.entries(ours))
    lines.push(`| ${name} | ${format(value)} | ${format(theirs[name])} | ${format(Number(theirs[name]) / value)} |`);
}
console.log(lines.join('\n'));
