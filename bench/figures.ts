import { setTimeout as pause } from 'node:timers/promises';
import { checkWritten, listRoom, readLamps, readStates, readWildcard, writeState } from './calls.js';
import type { Contender } from './contender.js';
import { groupCommands, overview, overviewAfterReports, reportAndFetch, startHistory } from './everyday.js';
import { fanOutDelay, heapPerSession } from './load.js';
import { QUERIES, search } from './queries.js';
import { stallBesideExport, stallBesideListing, stallBesideNewObjects, stallBesideOtherTools } from './stalls.js';
import { timed, type Timing, timingOf, timings } from './statistics.js';

const MB = 1024 ** 2;
const IDLE_MS = 15_000;

/** One number, or a median and a 95th percentile. Undefined for a server that lacks the tool. */
type Figure = number[] | undefined;

/** For each kind of work, one figure for each server. */
export type Figures = Map<string, Figure[]>;

export function format(figure: Figure): string {
  return (
    figure?.map((value) => value.toLocaleString('en', { maximumFractionDigits: value < 100 ? 1 : 0 })).join(' / ') ??
    '–'
  );
}

export async function measure(servers: Contender[]): Promise<Figures> {
  const figures: Figures = new Map();
  const note = (name: string, values: Figure[]): void => {
    figures.set(name, values);
    console.error(`${name}: ${values.map(format).join(' | ')}`);
  };
  const offering = (tool: string): Contender[] => servers.filter(({ tools }) => tools.has(tool));
  const once = async (
    name: string,
    work: (server: Contender) => Promise<number | number[]>,
    among = servers,
  ): Promise<void> => {
    const values: Figure[] = [];
    for (const server of servers) values.push(among.includes(server) ? [await work(server)].flat() : undefined);
    note(name, values);
  };
  const repeated = async (
    name: string,
    work: (server: Contender, repetition: number) => Promise<void>,
    among = servers,
    fewest?: number,
  ): Promise<void> => {
    const all = await timings(among, work, fewest);
    note(
      `${name} (ms)`,
      servers.map((server) => all[among.indexOf(server)]),
    );
  };
  const reads = async (suffix: string): Promise<void> => {
    await repeated(`get_states, 100 ids${suffix}`, (server, repetition) => readStates(server, repetition, 100));
    await repeated(`get_states, wildcard with 200 matches${suffix}`, readWildcard);
  };

  for (const server of servers) await server.stop();
  const firstListings: Figure[] = [];
  await once('Start until search_objects has answered (ms)', async (server) => {
    const started = performance.now();
    const ready = await timed(() => server.start().then(() => search(server, 0)));
    await listRoom(server, 0);
    firstListings.push([performance.now() - started]);
    return ready;
  });
  note('Start until list_devices has answered too (ms)', firstListings);
  await pause(IDLE_MS);
  await once('Memory when idle (MB)', async (server) => (await server.memory()).rss / MB);
  await once('Heap when idle (MB)', async (server) => (await server.memory()).heap / MB);
  await repeated('search_objects', search, servers, QUERIES);
  await repeated('list_devices for one room', listRoom);
  await reads('');
  await repeated('get_states, hue.0.*.on', readLamps);
  await repeated('get_states, one id', (server, repetition) => readStates(server, repetition, 1));
  await repeated('set_state', writeState);
  for (const server of servers) await checkWritten(server);
  await repeated('Connecting', async (server) => (await server.connect()).close());
  await once('Memory after that work (MB)', async (server) => {
    // A server that has waited for the others has had time to give memory back.
    await search(server, 2).then(() => listRoom(server, 2));
    return (await server.memory()).rss / MB;
  });
  await once('home_overview, the first (ms)', (server) => timed(() => overview(server)), offering('home_overview'));
  await once('home_overview (ms)', overviewAfterReports, offering('home_overview'));
  const commands = (count: number) => (server: Contender) => groupCommands(server, count);
  await once('A group command to its last write, the first (ms)', commands(1), offering('control_device'));
  await once(
    'A group command to its last write (ms)',
    (server) => commands(60)(server).then(timingOf),
    offering('control_device'),
  );
  await once('Heap for each idle session (KB)', async (server) => (await heapPerSession(server)) / 1024);

  const fetches = new Map<Contender, Timing>();
  const energy = async (server: Contender): Promise<Timing> => {
    await startHistory(server);
    const [report, fetch] = await reportAndFetch(server);
    fetches.set(server, fetch);
    return report;
  };
  await once('energy_report for a year (ms)', energy, offering('energy_report'));
  note(
    'Fetching its values (ms)',
    servers.map((server) => fetches.get(server)),
  );
  await once('Slowest cheap call beside listing and searching (ms)', stallBesideListing);
  await once("Slowest cheap call beside the journal's export (ms)", stallBesideExport, offering('list_actions'));
  await once('Slowest cheap call beside ten other tools (ms)', stallBesideOtherTools, offering('energy_report'));
  for (const server of offering('energy_report')) await server.iobroker.instance('history.0').stop();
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
