import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { isWithin, patternMatcher } from './ids.js';

const textOf = (...characters: string[]) => fc.string({ unit: fc.constantFrom(...characters), maxLength: 7 });

it('matches a pattern as the equivalent regular expression does', () => {
  fc.assert(
    fc.property(textOf('a', '.', '*'), textOf('a', 'b', '.'), (pattern, id) => {
      const expression = new RegExp(`^${pattern.replaceAll('.', '\\.').replaceAll('*', '.*')}$`);
      expect(patternMatcher(pattern)(id)).toBe(expression.test(id));
    }),
    { numRuns: 3000 },
  );
});

it('takes everything but the asterisk literally', () => {
  const matches = patternMatcher('a.0.(x|y)+#1.*');
  expect([matches('a.0.(x|y)+#1.on'), matches('a.0.x#1.on')]).toEqual([true, false]);
});

it('does not take a namesake for a child', () => {
  expect(['hue.1', 'hue.1.on', 'hue.10'].map((id) => isWithin(id, 'hue.1'))).toEqual([true, true, false]);
});
