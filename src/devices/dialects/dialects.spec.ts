import { expect, it } from 'vitest';
import { ACTIONS, CAPABILITIES, SLOTS, UNITS } from '../capabilities/index.js';
import { DIALECTS } from './index.js';

const unknown = (names: (string | undefined)[]) => names.filter((name) => name !== undefined && !SLOTS.has(name));

it.each(DIALECTS)('$adapters names only slots that exist', ({ rules }) => {
  const named = rules.flatMap(({ slot, sentWith, presses = {}, also = {} }) => [
    slot,
    sentWith,
    ...Object.keys({ ...presses, ...also }),
  ]);
  expect(unknown(named)).toEqual([]);
});

it.each(DIALECTS)('$adapters has no pattern that remembers its last match', ({ rules }) => {
  const patterns = rules.flatMap((rule) =>
    Object.values(rule)
      .flat()
      .filter((value) => value instanceof RegExp),
  );
  expect(patterns.filter(({ global, sticky }) => global || sticky)).toEqual([]);
});

it('has capabilities that name only slots that exist, and declare each once', () => {
  const aimed = [...SLOTS.values()].flatMap(({ aims }) => aims?.(true).map(([slot]) => slot) ?? []);
  const pressed = [...ACTIONS.values()].flatMap(({ ways }) => ways.map(([slot]) => slot));
  const measured = [...UNITS.values()].map((unit) => (typeof unit === 'object' ? unit.of : undefined));
  expect(unknown([...aimed, ...pressed, ...measured])).toEqual([]);
  expect(CAPABILITIES.flatMap(({ slots = {} }) => Object.keys(slots))).toHaveLength(SLOTS.size);
});
