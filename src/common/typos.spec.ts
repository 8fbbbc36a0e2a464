import { expect, it } from 'vitest';
import { isOneTypoAway } from './typos.js';

it.each([
  ['stehlmape', 'stehlampe', true],
  ['stelampe', 'stehlampe', true],
  ['stehlamppe', 'stehlampe', true],
  ['stehlanpe', 'stehlampe', true],
  ['stelanpe', 'stehlampe', false],
  ['rad', 'bad', false],
  ['steckdose 2', 'steckdose 1', false],
  ['lampe2', 'lampe', false],
  ['steckdose b', 'steckdose a', false],
])('%s for %s: %s', (typed, name, expected) => {
  expect(isOneTypoAway(typed, name)).toBe(expected);
});
