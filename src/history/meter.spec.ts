import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { HOUR_MS } from '../common/time.js';
import { type Dial, Meter } from './meter.js';
import { Outliers } from './outliers.js';

function count(readings: number[], dial?: Dial) {
  const meter = new Meter(0, dial);
  let used = 0;
  const outliers = new Outliers(({ val, ts }) => (used += meter.advance(Number(val), ts)));
  readings.forEach((val, hour) => outliers.add({ val, ts: hour * HOUR_MS }));
  outliers.finish();
  return { used: Number(used.toFixed(6)), resets: meter.resets, outliers: outliers.found.length };
}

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
  ['such a counter after an idle day', [0, 0.1, 0.2, 6, 0.2, 0.3], 6.3, 1],
  ['a reset as the last reading', [100, 110, 0], 10, 1],
  ['a heater after days of standby', [10, 10.001, 10.002, 12.5, 15], 5, 0],
  ['a wrap', [838_700, 838_800, 39.3, 139.3], 300, 0],
  ['a wrap as the first step', [838_800, 39.3], 100, 0],
  ['a wrap that lands on zero', [99_980, 99_990, 0, 10], 30, 0],
])('counts %s', (_, readings, used, resets) => {
  expect(count(readings)).toEqual({ used, resets, outliers: 0 });
});

it.each([
  ["a wrap at the object's maximum", [6550, 6552, 0.4], { max: 6553.6 }, 4, 0],
  ['a new meter with a higher reading', [5000, 5001, 90_000, 90_001], { unit: 'kWh' }, 2, 1],
  ['the 0 of a new state before its first reading', [0, 18_432, 18_433], { unit: 'kWh' }, 1, 1],
  ['a false last reading', [5000, 5001, 70_537], { unit: 'kWh' }, 1, 1],
  ['a factory', [1e6 + 100, 1e6 + 900, 1e6 + 1500], { unit: 'kWh' }, 1400, 0],
])('counts %s', (_, readings, dial, used, resets) => {
  expect(count(readings, dial)).toMatchObject({ used, resets });
});

it('counts the same with false readings anywhere between the true ones', () => {
  const steps = fc.array(fc.integer({ min: 0, max: 30 }), { minLength: 5, maxLength: 40 });
  fc.assert(
    fc.property(
      steps,
      fc.nat(),
      fc.integer({ min: 1, max: 3 }),
      fc.constantFrom(5000, 65_535, 2 ** 32),
      (used, place, length, excess) => {
        let reading = 2000;
        const readings = [reading, ...used.map((step) => (reading += step))];
        const first = 1 + (place % (readings.length - length - 1));
        const spoiled = readings.map((value, index) =>
          index >= first && index < first + length ? value + excess : value,
        );
        expect(count(spoiled)).toEqual({ used: reading - 2000, resets: 0, outliers: length });
      },
    ),
  );
});
