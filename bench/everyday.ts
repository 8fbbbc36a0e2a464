import assert from 'node:assert/strict';
import { setTimeout as pause } from 'node:timers/promises';
import { writeHistory } from '../src/demo/home/history.js';
import type { Contender } from './contender.js';
import { ENERGY_METERS, GROUP, yearOfHours } from './generated-home.js';
import { timed, type Timing, timingOf } from './statistics.js';

const OVERVIEWS = 40;
const SETTLE_MS = 300;
const REPORTS = 5;
const YEAR_MS = 365 * 24 * 3_600_000;

export async function overview(server: Contender): Promise<void> {
  const { devices } = await server.call<{ devices: number }>('home_overview', {});
  assert(devices >= server.home.devices.length * 0.9);
}

/** A large home's overview reads only the devices that have reported since the last, so a tenth of them do before each. */
export async function overviewAfterReports(server: Contender): Promise<Timing> {
  const { db } = server.iobroker;
  const { devices } = server.home;
  const times: number[] = [];
  while (times.length < OVERVIEWS) {
    const reporting = devices
      .filter((_, index) => index % 10 === times.length % 10)
      .flatMap(({ stateIds }) => stateIds);
    await Promise.all(
      reporting.map(async (id) => db.setState(id, { val: (await db.getState(id))?.val ?? null, ack: true })),
    );
    await pause(SETTLE_MS);
    times.push(await timed(() => overview(server)));
  }
  return timingOf(times);
}

/** From the call until the database has told a bystander of its last write. No device answers, and none is waited for. */
export async function groupCommands(server: Contender, count: number): Promise<number[]> {
  const times: number[] = [];
  const calls: Promise<unknown>[] = [];
  while (times.length < count) {
    const request = { function: GROUP, type: 'light', set: { power: times.length % 2 === 0 } };
    const writes: number[] = [];
    const stop = server.iobroker.db.onStateChange((_, state) => {
      if (state?.from === 'system.adapter.mcp.0' && !state.ack) writes.push(performance.now());
    });
    const started = performance.now();
    calls.push(server.call('control_device', request));
    await server.iobroker.waitFor('the writes', () => writes.length >= server.home.groupSize * 0.95);
    await pause(SETTLE_MS);
    stop();
    times.push(writes.at(-1)! - started);
  }
  await Promise.all(calls);
  return times;
}

export async function energyReport(server: Contender): Promise<void> {
  const report = await server.call<{ consumption: number; devices: unknown[] }>('energy_report', { from: '-365d' });
  assert(Math.abs(report.consumption / (2.3 * 365 * 24) - 1) < 0.001 && report.devices.length === 7);
}

async function fetchValues({ iobroker }: Contender): Promise<void> {
  for (const id of ENERGY_METERS.keys()) {
    const options = { start: Date.now() - YEAR_MS, end: Date.now(), aggregate: 'none', count: 20_000, limit: 20_000 };
    const { result } = (await iobroker.db.sendTo('history.0', 'getHistory', { id, options })) as { result: unknown[] };
    assert(result.length >= 365 * 24 - 1);
  }
}

export async function startHistory({ iobroker }: Contender): Promise<void> {
  writeHistory(iobroker.dataFolder, yearOfHours());
  await iobroker.addInstance('history');
  await iobroker.waitFor('logging', () => iobroker.logText().includes('enabled logging of'));
}

/** In turns: the report, and asking the history adapter for the same values with one message for each meter. */
export async function reportAndFetch(server: Contender): Promise<[report: Timing, fetch: Timing]> {
  const [reports, fetches]: [number[], number[]] = [[], []];
  while (reports.length < REPORTS) {
    fetches.push(await timed(() => fetchValues(server)));
    reports.push(await timed(() => energyReport(server)));
  }
  return [timingOf(reports), timingOf(fetches)];
}
