import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { isSameUnit, parseBoolean, parseQuantity } from './typed-input.js';

describe('parseQuantity', () => {
  it.each([
    ['21,5', 21.5, ''],
    [' 21.5 °C ', 21.5, '°C'],
    ['−3,5°', -3.5, '°'],
    [',5', 0.5, ''],
    ['0,250', 0.25, ''],
    ['1.234,5 kWh', 1234.5, 'kWh'],
    ['1,234,567', 1_234_567, ''],
    ["1'250", 1250, ''],
    ['1e3', 1000, ''],
  ])('reads %j', (text, number, unit) => expect(parseQuantity(text)).toEqual({ number, unit }));

  it.each(['', 'warm', '1,2,3', '1.2.3', '20-22', '1 250', '1e999', 'Infinity', '--1'])(
    'finds no number in %j',
    (text) => expect(parseQuantity(text)).toBeUndefined(),
  );

  it.each(['1,250', '1.250', '-21.500 °C'])('does not guess at %j', (text) =>
    expect(() => parseQuantity(text)).toThrow(/two readings/),
  );

  it('reads back what German, English and Swiss formatting write', () => {
    const locales = fc.constantFrom('de-DE', 'en-US', 'de-CH');
    fc.assert(
      fc.property(fc.integer(), locales, fc.boolean(), (cents, locale, useGrouping) => {
        const text = (cents / 100).toLocaleString(locale, { minimumFractionDigits: 2, useGrouping });
        expect(parseQuantity(text)).toEqual({ number: cents / 100, unit: '' });
      }),
    );
  });
});

it.each([
  [' Ein ', true],
  [0, false],
  [2, undefined],
  ['', undefined],
  [['on'], undefined],
])('parseBoolean reads %j as %j', (input, value) => expect(parseBoolean(input)).toBe(value));

it.each([
  ['Grad', '°C', true],
  ['celsius', '°C', true],
  ['Prozent', '%', true],
  ['KWH', 'kWh', true],
  ['°F', '°C', false],
  ['kW', 'W', false],
  ['MW', 'mW', false],
  ['°', 'K', false],
])('isSameUnit(%j, %j) is %j', (typed, declared, same) => expect(isSameUnit(typed, declared)).toBe(same));
