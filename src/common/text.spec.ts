import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { fold, oneLine, percentDecode } from './text.js';

const anyText = fc.string({ unit: 'binary' });

it('folds the spellings of one name alike', () => {
  expect(new Set(['Außen-Tür', 'aussen tuer', 'AUSSEN_TÜR'.normalize('NFD')].map(fold)).size).toBe(1);
});

it('undoes percent-encoding, and leaves a bare percent sign alone', () => {
  fc.assert(fc.property(anyText, (text) => percentDecode(encodeURIComponent(text)) === text));
  expect(percentDecode('Küche%20(50%)')).toBe('Küche (50%)');
});

it('leaves nothing that could start a new log line or colour one', () => {
  expect(oneLine('a\r\nb\u001b[31m\u2028ä')).toBe('a\\u000d\\nb\\u001b[31m\\u2028ä');
});

it('folds ASCII as it folds other text', () => {
  const ascii = fc.string({
    unit: fc.oneof(fc.constantFrom('a', 'O', 'u', 'E', 'e', '_'), fc.string({ minLength: 1, maxLength: 1 })),
  });
  fc.assert(fc.property(ascii, (text) => fold(text) === fold(`${text}…`)));
});
