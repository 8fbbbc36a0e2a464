import { expect, it } from 'vitest';
import { toEntry } from '../catalog/entry.js';
import { sayIn } from '../i18n/wording.js';
import { SLOTS } from './capabilities/index.js';
import type { Device } from './model/device.js';
import type { Coding, Value } from './slots/slot.js';
import { valueInWords } from './value-words.js';

const state = (id: string, common: object) =>
  toEntry(id, { _id: id, type: 'state', common: { read: true, write: true, ...common }, native: {} } as never);
const BOLT = state('acme.0.door.bolt', { type: 'boolean', role: 'switch.lock' });
const LEVEL = state('acme.0.lamp.bri', { type: 'number', min: 0, max: 254 });
const aliasOf = (id: string, common: object, formulas = {}) =>
  state('alias.0.x', { ...common, alias: { id, ...formulas } });

function said(
  slot: string,
  command: Coding & { entry: typeof BOLT },
  written: typeof BOLT,
  value: Value,
  polarity = 'known',
) {
  const device = { type: 'other', polarity, slots: { [slot]: { slot: SLOTS.get(slot), command } } } as Device;
  const { aspect, text } = valueInWords(device, written, 'own name', value, sayIn('en'));
  return [aspect, text.replace('\u00a0', ' ')].filter(Boolean).join(': ');
}

it("follows a lock's direction, and claims none that is unknown", () => {
  expect(said('lock', { entry: BOLT, inverted: true }, BOLT, true)).toBe('unlocked');
  expect(said('lock', { entry: BOLT }, BOLT, true)).toBe('locked');
  expect(said('lock', { entry: BOLT }, BOLT, true, 'unknown')).toBe('own name: yes');
});

it('reads a scale as a percentage', () => {
  expect(said('brightness', { entry: LEVEL }, LEVEL, 127)).toBe('Brightness: 50 %');
});

it('says what an alias was told, where its formula turns the value round', () => {
  const entry = aliasOf(BOLT.id, { type: 'boolean' }, { write: '!val' });
  expect(said('lock', { entry }, BOLT, true)).toBe('unlocked');
});

it('gives the plain value where a formula allows no way back', () => {
  const entry = aliasOf(LEVEL.id, { type: 'number', min: 0, max: 100 }, { write: '254 - val' });
  expect(said('brightness', { entry }, LEVEL, 200)).toBe('own name: 200');
});
