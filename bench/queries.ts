import assert from 'node:assert/strict';
import type { Contender } from './contender.js';
import type { GeneratedHome } from './generated-home.js';

type Device = GeneratedHome['devices'][number];

/** What it must find: that device or one of its states first, anything, or nothing. */
type Query = [text: string, finds: 'device' | 'anything' | 'nothing'];

const oneOf = (choices: string[], turn: number): string => choices[turn % choices.length]!;

/** The kinds take turns. */
const KINDS: ((device: Device, turn: number) => Query)[] = [
  ({ name }) => [name, 'device'],
  ({ name, room }) => [`${name.split(' ')[0]!.toLowerCase()} im ${room}`, 'device'],
  ({ room }, turn) => [`${oneOf(['Temperatur in', 'battery', 'Helligkeit', 'window open'], turn)} ${room}`, 'anything'],
  (_, turn) => [oneOf(['Bad', 'on', 'e', 'ct', 'WC Licht', 'tür'], turn), turn % 6 === 4 ? 'nothing' : 'anything'],
  ({ id }, turn) => [oneOf(['3', id.slice(-6), 'Flur 2', '0'], turn), 'anything'],
  (_, turn) => [oneOf(['Licht', 'Temperatur', 'state', 'power', 'Fenster', 'shelly'], turn), 'anything'],
  ({ name }) => [name.replace(/^(...)(.)(.)/, '$1$3$2'), 'anything'],
  (_, turn) => [oneOf(['Sauna', 'Aquarium Heizstab', 'Wallbox Garage links', 'xyzzy'], turn), 'nothing'],
];

/** Enough for each kind to come up ten times. */
export const QUERIES = 10 * KINDS.length;

/** 1.1.7 looks for the whole text, so all that it is held to is finding a device by its name. */
export async function search(server: Contender, repetition: number): Promise<void> {
  const device = server.home.devices[(repetition * 37) % server.home.devices.length]!;
  const [query, finds] = KINDS[repetition % KINDS.length]!(device, Math.floor(repetition / KINDS.length));
  const { results } = await server.call<{ results: { id: string }[] }>('search_objects', { query });
  if (query === device.name)
    assert(
      results.some(({ id }) => id === device.id),
      query,
    );
  if (!server.isCurrent) return;
  assert.equal(results.length > 0, finds !== 'nothing', query);
  if (finds === 'device') assert(`${results[0]!.id}.`.startsWith(`${device.id}.`), query);
}
