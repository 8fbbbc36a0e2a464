import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { DateTime } from 'luxon';
import { TIME_ZONE } from '../scratch/configuration.js';
import { writeJson } from '../scratch/files.js';
import { METER_POWER_ID, METER_READING_ID } from './appliances.js';

export type History = Record<string, { ts: number; val: number | boolean }[]>;

const STEP_HOURS = 0.25;
const STEP_MS = STEP_HOURS * 60 * 60 * 1000;
const STEPS = (7 * 24) / STEP_HOURS;

const LIGHT_ID = 'shelly.0.SHSW-1#058A41#1.Relay0.Switch';
const WASHER_ID = 'zigbee.0.a4c1380000000005.load_power';
// Each quarter of an hour: heating, washing, a soak in which it seems to be done, spinning.
const WASH_CYCLE = [1900, 1900, 180, 3, 160, 420];
const DAILY_SWINGS = {
  'hm-rpc.0.000C2D00000001.1.ACTUAL_TEMPERATURE': 1.1,
  'hm-rpc.0.000C2D00000002.1.ACTUAL_TEMPERATURE': 1.4,
  'zigbee.0.00124b0000000021.temperature': 0.8,
  'zigbee.0.00124b0000000023.temperature': 4.5,
};

export const LOGGED_IDS = [...Object.keys(DAILY_SWINGS), METER_POWER_ID, METER_READING_ID, LIGHT_ID, WASHER_ID];

function hourOf(time: DateTime): number {
  return time.hour + time.minute / 60;
}

/** Highest in the afternoon, with a slower wave on top so that no two days are alike. */
function warmth(time: DateTime): number {
  return Math.cos(((hourOf(time) - 15) / 12) * Math.PI) + 0.4 * Math.sin(time.toSeconds() / 70_000);
}

function isMealTime(time: DateTime): boolean {
  const hour = hourOf(time);
  return (hour >= 6.5 && hour < 7.5) || (hour >= 18 && hour < 21);
}

function watts(time: DateTime): number {
  return Math.round(330 + 90 * warmth(time) + (isMealTime(time) ? 900 : 0));
}

/** It washes at ten on the days two and five before today. */
function washerWatts(time: DateTime, end: DateTime): number {
  const daysAgo = Math.round(end.startOf('day').diff(time.startOf('day'), 'days').days);
  return ([2, 5].includes(daysAgo) && WASH_CYCLE[(hourOf(time) - 10) / STEP_HOURS]) || 0;
}

const changesIn = (samples: History[string]): History[string] =>
  samples.filter(({ val }, step) => val !== samples[step - 1]?.val);

/** The last seven days at every full quarter of an hour, leading up to the present values. */
export function weekOfHistory(present: (id: string) => number): History {
  const lastStep = Math.floor(Date.now() / STEP_MS) * STEP_MS;
  const end = DateTime.fromMillis(lastStep, { zone: TIME_ZONE });
  const times = Array.from({ length: STEPS + 1 }, (_, step) => end.minus((STEPS - step) * STEP_MS));
  const series = (valueAt: (time: DateTime, step: number) => number | boolean): History[string] =>
    times.map((time, step) => ({ ts: time.toMillis(), val: valueAt(time, step) }));

  const usage = times.slice(0, -1).map((time) => (watts(time) * STEP_HOURS) / 1000);
  const usedSince = (step: number): number => usage.slice(step).reduce((sum, kilowattHours) => sum + kilowattHours, 0);
  const temperatures = Object.entries(DAILY_SWINGS).map(([id, swing]): [string, History[string]] => [
    id,
    series((time) => Number((present(id) + swing * (warmth(time) - warmth(end))).toFixed(1)) || 0),
  ]);
  return {
    ...Object.fromEntries(temperatures),
    [METER_POWER_ID]: series(watts),
    [METER_READING_ID]: series((_, step) => Number((present(METER_READING_ID) - usedSince(step)).toFixed(4))),
    [LIGHT_ID]: changesIn(series(isMealTime)),
    [WASHER_ID]: changesIn(series((time) => washerWatts(time, end))),
  };
}

/** Writes the history adapter's own files, one for each state and local day. */
export function writeHistory(dataFolder: string, history: History): void {
  for (const [id, samples] of Object.entries(history)) {
    const days = Map.groupBy(samples, ({ ts }) => DateTime.fromMillis(ts, { zone: TIME_ZONE }).toFormat('yyyyMMdd'));
    for (const [day, daySamples] of days) {
      const folder = join(dataFolder, 'history', day);
      mkdirSync(folder, { recursive: true });
      const entries = daySamples.map((sample) => ({ ...sample, ack: true, q: 0 }));
      writeJson(join(folder, `history.${id.replaceAll(':', '~')}.json`), entries);
    }
  }
}
