import { expect, it } from 'vitest';
import { Meter } from './meter.js';

it.each([
  ['a steady meter', [100, 110, 110, 125], 25, 0],
  ['a reset to zero', [100, 110, 120, 0, 10, 20], 40, 1],
  ['a reset seen late', [100, 110, 120, 5, 15], 35, 1],
  ['a new meter that starts anywhere', [5000, 5010, 1200, 1210], 20, 1],
  ['a new meter just below the old one', [5000, 5010, 4900, 4910], 20, 1],
  ['a dropout to zero', [5000, 5010, 0, 0, 5020, 5030], 30, 0],
  ['a dropout before any step', [5000, 0, 5000, 5010], 10, 0],
  ['jitter', [5000, 5003, 5002, 5003, 5006], 6, 0],
  ['a counter that starts anew each day', [0, 5, 0, 6, 0, 4], 15, 2],
  ['a reset as the last reading', [100, 110, 0], 10, 1],
])('counts %s', (_, readings, used, resets) => {
  const meter = new Meter(0);
  const total = readings.reduce((sum, reading, index) => sum + meter.advance(reading, index), 0);
  expect([total, meter.resets]).toEqual([used, resets]);
});
