import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { attempt, Failure } from '../../common/failure.js';
import type { ValueSpec } from '../entry.js';
import { coerceValue } from './coerce-value.js';

const spec = (valueType: string, rest: Partial<ValueSpec> = {}): ValueSpec => ({ valueType, role: 'state', ...rest });
const SPECS = {
  flag: spec('boolean'),
  lock: spec('boolean', { labels: { false: 'Locked', true: 'Open' } }),
  celsius: spec('number', { unit: '°C', min: 5, max: 30, step: 0.5 }),
  level: spec('number', { min: 0, max: 100 }),
  dimmer: spec('number', { unit: '%', min: 0, max: 100, labels: { 101: 'Old level' } }),
  mode: spec('number', { labels: { 0: 'Aus', 1: 'Kühlen', 2: 'Heizen' } }),
  stage: spec('number', { labels: { 0: '1', 1: '2' } }),
  offset: spec('number', { labels: { 0: '-1.5', 1: '+1.5' } }),
  text: spec('string'),
  effect: spec('string', { labels: { colorloop: 'Colour loop' } }),
  list: spec('array'),
  mixed: spec('mixed'),
};
type Name = keyof typeof SPECS;

it.each<[Name, unknown, unknown]>([
  ['lock', 'open', true],
  ['lock', 'LOCKED', false],
  ['celsius', '21,3 Grad', 21.5],
  ['level', '40 %', 40],
  ['dimmer', 'old level', 101],
  ['dimmer', 101, 101],
  ['mode', 'kuehlen', 1],
  ['mode', '2', 2],
  ['offset', '+1.5', 1],
  ['text', 1.5, '1.5'],
  ['text', ' on ', ' on '],
  ['effect', 'colour loop', 'colorloop'],
  ['list', '[1, 2]', '[1, 2]'],
  ['mixed', '007', '007'],
  ['mixed', { a: 1 }, '{"a":1}'],
])('stores %s %j as %j', (name, input, stored) => expect(coerceValue(input, SPECS[name])).toBe(stored));

it.each<[Name, unknown, RegExp]>([
  ['flag', 2, /neither on nor off/],
  ['flag', '', /neither on nor off/],
  ['flag', null, /neither on nor off/],
  ['celsius', '', /not a number/],
  ['celsius', true, /not a number/],
  ['celsius', [21], /not a number/],
  ['celsius', '21 %', /is in %/],
  ['level', '0x10', /has no unit/],
  ['dimmer', 102, /0 to 100/],
  ['mode', 1.5, /choices/],
  ['stage', '1', /several values|also the label/],
  ['effect', 'party', /choices/],
  ['list', '{"a": 1}', /not a JSON array/],
])('refuses %s %j', (name, input, cause) => expect(() => coerceValue(input, SPECS[name])).toThrow(cause));

it('gives a value that fits the state and is taken back unchanged, or an expected failure', () => {
  const inputs = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.double({ min: -5, max: 120 }), fc.nat(120).map(String));
  fc.assert(
    fc.property(fc.constantFrom<Name>('flag', 'celsius', 'level', 'mode', 'effect'), inputs, (name, input) => {
      const { valueType, min = -Infinity, max = Infinity } = SPECS[name];
      const value = attempt(() => coerceValue(input, SPECS[name]));
      if (value instanceof Failure || (value === null && valueType === 'string')) return;
      expect(typeof value).toBe(valueType);
      expect(typeof value !== 'number' || (value >= min && value <= max)).toBe(true);
      expect(coerceValue(value, SPECS[name])).toBe(value);
    }),
    { numRuns: 1000 },
  );
});

it('stores any text exactly', () => {
  fc.assert(fc.property(fc.string({ unit: 'binary' }), (text) => coerceValue(text, SPECS.text) === text));
});
