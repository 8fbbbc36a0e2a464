import assert from 'node:assert/strict';
import { setTimeout as pause } from 'node:timers/promises';
import { CookieJar } from '../test/support/cookie-jar.js';
import { readStates } from './calls.js';
import { type Contender, OWNER } from './contender.js';
import { energyReport, overview } from './everyday.js';
import { ENERGY_METERS, GROUP, meterId, numberState } from './generated-home.js';
import { QUERIES, search } from './queries.js';
import { timed } from './statistics.js';

const JOURNAL_ACTIONS = 500;
const WRITES_PER_ACTION = 100;

/** The slowest of the cheap calls that are made, one after another, while `work` runs. */
async function longestStall(server: Contender, work: Promise<unknown>): Promise<number> {
  let [isOver, longest] = [false, 0];
  const working = work.finally(() => (isOver = true));
  for (let repetition = 0; !isOver; repetition++) {
    longest = Math.max(longest, await timed(() => readStates(server, repetition, 1)));
    await pause(5);
  }
  await working;
  return longest;
}

export function stallBesideListing(server: Contender): Promise<number> {
  const heavy = async (): Promise<void> => {
    await server.call('list_devices', {});
    for (let query = 0; query < QUERIES / 10; query++) await search(server, query * 9);
  };
  return longestStall(server, heavy());
}

export function stallBesideNewObjects(server: Contender): Promise<number> {
  const create = async (): Promise<void> => {
    for (let index = 0; index < 5000; index++) {
      const id = `mqtt.0.new.d${Math.floor(index / 10)}.s${index % 10}`;
      await server.iobroker.db.setObject(id, numberState(id));
    }
  };
  return longestStall(server, create());
}

export async function stallBesideExport(server: Contender): Promise<number> {
  for (let action = 0; action < JOURNAL_ACTIONS; action++) {
    const registers = Array.from(
      { length: WRITES_PER_ACTION },
      (_, index) => (action * WRITES_PER_ACTION + index) % 1000,
    );
    await server.call('set_states', { states: registers.map((index) => ({ id: meterId(index), value: index })) });
  }
  const browser = new CookieJar();
  await browser.submit(await browser.visit(new URL('/console', server.url)), OWNER);
  const download = async (): Promise<void> => {
    let bytes = 0;
    for await (const chunk of (await browser.step(new URL('/console/activity/journal.csv', server.url))).body!)
      bytes += chunk.length;
    assert(bytes > JOURNAL_ACTIONS * WRITES_PER_ACTION * 100);
  };
  return longestStall(server, download());
}

const OTHER_WORK: Record<string, (server: Contender) => Promise<unknown>> = {
  home_overview: overview,
  energy_report: energyReport,
  history_query: (server) => server.call('history_query', { ids: [...ENERGY_METERS.keys()], from: '-365d' }),
  control_device: (server) => server.call('control_device', { function: GROUP, type: 'light', set: { power: true } }),
  find_devices: (server) => server.call('find_devices', { status: 'on' }),
  check_system: (server) => server.call('check_system', {}),
  list_actions: (server) => server.call('list_actions', { query: 'no such action' }),
  get_changes: (server) => server.call('get_changes', {}),
  get_logs: (server) => server.call('get_logs', { query: 'started' }),
  get_outlook: (server) => server.call('get_outlook', {}),
};

/** Needs the history and the journal that the measurements before it leave behind. */
export async function stallBesideOtherTools(server: Contender): Promise<number> {
  const stalls: [string, number][] = [];
  for (const [name, work] of Object.entries(OTHER_WORK)) stalls.push([name, await longestStall(server, work(server))]);
  console.error(`  beside ${stalls.map(([name, ms]) => `${name} ${Math.round(ms)}`).join(', ')}`);
  return Math.max(...stalls.map(([, ms]) => ms));
}
