import { expect, it } from 'vitest';
import { DAY_MS, timeTicks } from './ticks.js';

it.each([
  ['Asia/Kolkata', DAY_MS / 2, ['2025-06-10T00:00+05:30', '2025-06-10T12:00+05:30', '2025-06-11T00:00+05:30']],
  ['America/New_York', DAY_MS, ['2025-11-01T00:00-04:00', '2025-11-02T00:00-04:00', '2025-11-03T00:00-05:00']],
  ['Europe/Berlin', 90 * DAY_MS, ['2025-10-01T00:00+02:00', '2026-01-01T00:00+01:00', '2026-04-01T00:00+02:00']],
])('puts ticks on round times in %s', (zone, step, times) => {
  const ticks = times.map((time) => Date.parse(time));
  expect(timeTicks({ from: ticks[0]!, to: ticks[2]! }, step, zone)).toEqual(ticks);
});
