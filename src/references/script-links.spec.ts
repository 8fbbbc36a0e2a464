import { expect, it } from 'vitest';
import { couldReach, scanSource } from './script-links.js';

it.each([
  [`setState('a.0.x', 1)`, 'writes', [1]],
  [`await setStateAsync(\n  "a.0.x" /* Lamp */, 1)`, 'writes', [2]],
  [`const lamp = 'a.0.x';\nsetStateDelayed(lamp, 1, 500)`, 'writes', [1]],
  [`const ids = { lamp: 'a.0.x' };\nsetState(ids.lamp, 1)`, 'writes', [1]],
  [`on({ id: 'a.0.x' }, () => setState(other, 1))`, 'reads', [1]],
  [`setState('b.0.y', getState('a.0.x').val)`, 'reads', [1]],
  [`const lamp = 'a.0.x';\nsetState('b.0.y', getState(lamp).val)`, 'reads', [1]],
  [`for (const id of ['a.0.x']) setState(id, 1)`, 'unclear', [1]],
  [`getState('a.0.x');\r\n// setState('a.0.x', 1)\r\ngetState('a.0.x')`, 'reads', [1, 3]],
])('%j %s', (source, access, lines) => {
  expect(scanSource(source, ['a.0.x'])).toEqual({ access, lines });
});

it('passes over comments and longer ids', () => {
  expect(scanSource(`// setState('a.0.x', 1)\nsetState('a.0.xy', 1)`, ['a.0.x'])).toBeUndefined();
});

it.each([
  ['a.0.*.on', true],
  ['a.0.${name}.on', true],
  ['a.0.lamp.', true],
  ['a.0.lamp', true],
  ['a.0.lam', false],
  ['a.0.*.level', false],
])('%s could reach a.0.lamp.on: %s', (literal, expected) => {
  expect(couldReach(literal, ['a.0.lamp.on'])).toBe(expected);
});
