import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { toEntry } from '../../catalog/entry.js';
import { fromPercent, toPercent } from './scale.js';

const point = (common: object, coding = {}) => ({
  entry: toEntry('x.0.s', { type: 'state', common: { type: 'number', ...common } }),
  ...coding,
});

it.each([
  [{ min: 0, max: 254 }, {}, 50, 127],
  [{ min: 0, max: 1 }, {}, 25, 0.25],
  [{ min: 0, max: 101, unit: '%' }, {}, 100, 100],
  [{ min: 0, max: 10 }, {}, 1, 1],
  [{ min: 1, max: 100 }, {}, 30, 30],
  [{ min: 0, max: 100, states: { 0: 'open', 100: 'closed' } }, {}, 100, 0],
  [{}, {}, 40, 40],
  [{}, { inverted: true }, 30, 70],
  [{}, { inverted: true, flipped: true }, 30, 30],
  [{ states: { 0: 'open', 100: 'closed' } }, { inverted: true }, 30, 70],
])('scales %j, coded %j: %d %% is %d', (common, coding, percent, stored) => {
  expect(fromPercent(point(common, coding), percent)).toBe(stored);
});

it('reads back the percentage that it wrote', async () => {
  const scales = fc.constantFrom(1, 100, 254, 255, 1000);
  const property = fc.property(scales, fc.nat(100), fc.boolean(), fc.boolean(), (max, percent, inverted, flipped) => {
    const scale = point({ min: 0, max }, { inverted, flipped });
    expect(toPercent(scale, fromPercent(scale, percent))).toBe(percent);
  });
  await fc.assert(property);
});
