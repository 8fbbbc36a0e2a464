import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { toEntry } from '../catalog/entry.js';
import { colorValues, parseColor } from './color.js';
import { countsMired, fromPercent, isOpen, toPercent } from './scale.js';

const state = (common: object) => toEntry('x.0.s', { type: 'state', common: { type: 'number', ...common } });

it.each([
  [{ min: 0, max: 254 }, 50, 127],
  [{ min: 0, max: 1 }, 25, 0.25],
  [{ min: 0, max: 101, unit: '%' }, 100, 100],
  [{ min: 0, max: 10 }, 1, 1],
  [{ min: 0, max: 100, states: { 0: 'open', 100: 'closed' } }, 100, 0],
  [{}, 40, 40],
])('scales %j: %d %% is %d', (common, percent, stored) => {
  expect(fromPercent(state(common), percent)).toBe(stored);
});

it('reads back the percentage that it wrote', async () => {
  const property = fc.property(fc.constantFrom(1, 100, 254, 255, 1000), fc.nat(100), (max, percent) => {
    expect(toPercent(state({ min: 0, max }), fromPercent(state({ min: 0, max }), percent))).toBe(percent);
  });
  await fc.assert(property);
});

it('tells mired from kelvin by unit, range or present value', () => {
  expect([
    countsMired(state({ unit: '°K' }), 300),
    countsMired(state({ max: 500 }), null),
    countsMired(state({}), 303),
    countsMired(state({}), 2700),
  ]).toEqual([false, true, true, false]);
});

it("lets a lock's labels outrank the convention", () => {
  expect([isOpen(state({}), true), isOpen(state({ states: { true: 'locked', false: 'unlocked' } }), true)]).toEqual([
    true,
    false,
  ]);
});

it('drives a lamp in its own colour model', () => {
  const byte = state({ min: 0, max: 255 });
  expect(colorValues({ red: byte, green: byte, blue: byte }, parseColor('FF8000'))).toEqual([
    ['red', 255],
    ['green', 128],
    ['blue', 0],
  ]);
  expect(colorValues({ hue: state({ max: 65_535 }) }, parseColor('Grün'))).toEqual([['hue', 21_845]]);
  expect(colorValues({ cie: state({}) }, parseColor('red'))).toEqual([['cie', '[0.64,0.33]']]);
});
