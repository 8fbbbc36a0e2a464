import { describe, expect, it } from 'vitest';
import { FEED_IN_ID, IMPORT_ID, YIELD_ID } from './energy.js';
import { HISTORY_DAYS, historyOf, LOGGED_IDS } from './history.js';
import { buildHome } from './home.js';

const { devices, objects, states } = buildHome();
const ids = new Set(objects.map(({ _id }) => _id));
const stateObjects = objects.filter((object) => object.type === 'state');
const enums = objects.filter((object) => object.type === 'enum');

describe('the demo home', () => {
  it('has at least 40 devices in at least 8 rooms', () => {
    const rooms = enums.filter(({ _id, common }) => _id.startsWith('enum.rooms.') && common.members?.length);
    expect(rooms.length).toBeGreaterThanOrEqual(8);
    expect(devices.filter(({ id }) => !/^(alias|0_userdata)\./.test(id)).length).toBeGreaterThanOrEqual(40);
  });

  it('uses no id twice', () => {
    expect(ids.size).toBe(objects.length);
  });

  it('refers only to objects that exist, but for one broken alias', () => {
    const references = [
      ...Object.keys(states),
      ...LOGGED_IDS,
      ...devices.flatMap(({ reactions, unacknowledged }) => [...reactions.keys(), ...unacknowledged]),
      ...enums.flatMap(({ common }) => common.members ?? []),
      ...stateObjects.flatMap(({ native }) => ((native.members ?? []) as { id: string }[]).map(({ id }) => id)),
      ...stateObjects.flatMap(({ common: { alias } }) =>
        typeof alias?.id === 'string' ? [alias.id] : Object.values(alias?.id ?? {}),
      ),
    ];
    expect(references.filter((id) => !ids.has(id))).toEqual(['zigbee.0.a4c13800000000ff.state']);
  });

  it('starts every state with a value of its type and range', () => {
    const misfits = stateObjects.filter(({ _id, common: { type, min = -Infinity, max = Infinity } }) => {
      const val = states[_id]?.val;
      return _id in states && (typeof val !== type || (typeof val === 'number' && (val < min || val > max)));
    });
    expect(misfits).toEqual([]);
  });

  it('has 14 months of meter readings that rise to the present ones', () => {
    const history = historyOf((id) => Number(states[id]?.val), HISTORY_DAYS);
    for (const id of [IMPORT_ID, FEED_IN_ID, YIELD_ID]) {
      const readings = history[id]!.map(({ val }) => Number(val));
      expect(history[id]![0]!.ts).toBeLessThanOrEqual(Date.now() - 426 * 24 * 3_600_000);
      expect(readings).toEqual(readings.toSorted((a, b) => a - b));
      expect([readings[0]! > 0, readings.at(-1)]).toEqual([true, states[id]?.val]);
    }
  });
});
