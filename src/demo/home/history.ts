import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { IANAZone } from 'luxon';
import { memoized } from '../../common/memoized.js';
import { DAY_MS, HOUR_MS } from '../../common/time.js';
import { TIME_ZONE } from '../scratch/configuration.js';
import { writeJson } from '../scratch/files.js';
import * as energy from './energy.js';

export type History = Record<string, { ts: number; val: number | boolean }[]>;

/** Fourteen months, so that the last one can be compared with the same a year earlier. */
export const HISTORY_DAYS = 428;

const STEP_HOURS = 0.25;
const STEP_MS = STEP_HOURS * HOUR_MS;

const LIGHT_ID = 'shelly.0.SHSW-1#058A41#1.Relay0.Switch';
const WINDOW_ID = 'hm-rpc.0.OEQ0300003.1.STATE';
const WASHER_ID = 'zigbee.0.a4c1380000000005.load_power';
const COFFEE_ID = 'zigbee.0.a4c1380000000003.energy';
const COMPUTER_ID = 'shelly.0.SHPLG-S#6B10F3#1.Relay0.Energy';
const OUTSIDE_ID = 'zigbee.0.00124b0000000023.temperature';
// Each quarter of an hour: heating, washing, a soak in which it seems to be done, spinning.
const WASH_CYCLE = [1900, 1900, 180, 3, 160, 420];
const DAILY_SWINGS = {
  'hm-rpc.0.000C2D00000001.1.ACTUAL_TEMPERATURE': 1.1,
  'hm-rpc.0.000C2D00000002.1.ACTUAL_TEMPERATURE': 1.4,
  'zigbee.0.00124b0000000021.temperature': 0.8,
  [OUTSIDE_ID]: 4.5,
};

export const LOGGED_IDS = [
  ...Object.keys(DAILY_SWINGS),
  energy.GRID_POWER_ID,
  energy.IMPORT_ID,
  energy.FEED_IN_ID,
  energy.YIELD_ID,
  energy.PRICE_ID,
  LIGHT_ID,
  WINDOW_ID,
  WASHER_ID,
  COFFEE_ID,
  COMPUTER_ID,
];

const offsets = new Map<number, number>();

/** Asking for the zone's offset is slow, and the clocks change at 01:00 UTC, so once a day is enough. */
export function localMoment(ts: number): energy.Moment {
  const since = Math.floor((ts - HOUR_MS) / DAY_MS) * DAY_MS + HOUR_MS;
  return energy.momentAt(
    ts,
    memoized(offsets, since, () => IANAZone.create(TIME_ZONE).offset(since)),
  );
}

/** Highest in the afternoon, with a slower wave on top so that no two days are alike. */
function warmth({ hour, ts }: energy.Moment): number {
  return Math.cos(((hour - 15) / 12) * Math.PI) + 0.4 * Math.sin(ts / 70_000_000);
}

const coffeeWatts = ({ hour }: energy.Moment): number => (hour === 6.75 || hour === 15 ? 520 : 0);
const computerWatts = ({ hour, day }: energy.Moment): number => (hour >= 8 && hour < 17 && (day + 3) % 7 < 5 ? 135 : 6);
const isAiring = ({ hour, day }: energy.Moment): boolean => hour >= 7.25 && hour < (day % 3 === 0 ? 8 : 7.5);

const changesIn = (samples: History[string]): History[string] =>
  samples.filter(({ val }, step) => val !== samples[step - 1]?.val);

/** Every quarter of an hour of the last week and every hour before it, leading up to the present values. */
export function historyOf(present: (id: string) => number, days: number): History {
  const end = localMoment(Math.floor(Date.now() / STEP_MS) * STEP_MS);
  const steps = (days * DAY_MS) / STEP_MS;
  const moments = Array.from({ length: steps + 1 }, (_, step) => localMoment(end.ts - (steps - step) * STEP_MS));
  const series = (valueAt: (moment: energy.Moment) => number | boolean): History[string] =>
    moments.map((moment) => ({ ts: moment.ts, val: valueAt(moment) }));
  const thinned = (samples: History[string]): History[string] =>
    samples.filter(({ ts }) => ts % HOUR_MS === 0 || ts >= end.ts - 7 * DAY_MS);
  const counter = (id: string, watts: (moment: energy.Moment) => number, wattHoursPerUnit: number = 1000): History => {
    const used = (moment: energy.Moment): number =>
      moment.ts < end.ts ? (watts(moment) * STEP_HOURS) / wattHoursPerUnit : 0;
    let reading = moments.reduce((left, moment) => left - used(moment), present(id));
    return { [id]: thinned(series((moment) => Number(((reading += used(moment)) - used(moment)).toFixed(4)))) };
  };

  // It washes at ten on the days two and five before today, and so every week.
  const washerWatts = ({ day, hour }: energy.Moment): number =>
    ([2, 5].includes((end.day - day) % 7) && WASH_CYCLE[(hour - 10) / STEP_HOURS]) || 0;
  const gridWatts = (moment: energy.Moment): number =>
    energy.baseWatts(moment) +
    washerWatts(moment) +
    coffeeWatts(moment) +
    computerWatts(moment) -
    energy.solarWatts(moment);
  const temperatures = Object.entries(DAILY_SWINGS).map(([id, swing]): [string, History[string]] => {
    const course = (moment: energy.Moment): number =>
      swing * warmth(moment) + (id === OUTSIDE_ID ? 8.5 : 1) * energy.season(moment);
    return [id, thinned(series((moment) => Number((present(id) + course(moment) - course(end)).toFixed(1)) || 0))];
  });
  return {
    ...Object.fromEntries(temperatures),
    ...counter(energy.IMPORT_ID, (moment) => Math.max(0, gridWatts(moment))),
    ...counter(energy.FEED_IN_ID, (moment) => Math.max(0, -gridWatts(moment))),
    ...counter(energy.YIELD_ID, energy.solarWatts),
    ...counter(COFFEE_ID, coffeeWatts),
    ...counter(COMPUTER_ID, computerWatts, 1),
    [energy.GRID_POWER_ID]: thinned(series(gridWatts)),
    [energy.PRICE_ID]: changesIn(series(energy.priceAt)),
    [LIGHT_ID]: changesIn(series(energy.isMealTime)),
    [WINDOW_ID]: changesIn(series((moment) => isAiring(moment) || moment.ts === end.ts)),
    [WASHER_ID]: changesIn(series(washerWatts)),
  };
}

/** Writes the history adapter's own files, one for each state and local day. */
export function writeHistory(dataFolder: string, history: History): void {
  for (const [id, samples] of Object.entries(history)) {
    for (const [day, daySamples] of Map.groupBy(samples, ({ ts }) => localMoment(ts).day)) {
      const folder = join(dataFolder, 'history', new Date(day * DAY_MS).toISOString().slice(0, 10).replaceAll('-', ''));
      mkdirSync(folder, { recursive: true });
      const entries = daySamples.map((sample) => ({ ...sample, ack: true, q: 0 }));
      writeJson(join(folder, `history.${id.replaceAll(':', '~')}.json`), entries);
    }
  }
}
