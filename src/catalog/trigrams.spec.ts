import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { Trigrams } from './trigrams.js';

it('never rules out a word that occurs', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), fc.nat(9), fc.nat(9), (text, start, length) => {
      expect(new Trigrams(['other', text]).mayContain(text.slice(start, start + length))).toBe(true);
    }),
  );
  expect(new Trigrams(['kuchenlicht']).mayContain('heizung')).toBe(false);
});
