import { expect, test } from 'vitest';
import { Owners } from './owners.js';

const device = (id, ...stateIds) =>
  ({
    id,
    slots: Object.fromEntries(stateIds.map((stateId) => [stateId, { status: { entry: { id: stateId } } }])),
  }) as never;

test('a caller who sees less of a device is not answered with what another saw', () => {
  const owners = new Owners();
  const [whole, part] = [device('plug', 'plug.on', 'plug.watts'), device('plug', 'plug.on')];
  const first = owners.among([whole]);
  expect(owners.among([whole])).toBe(first);
  expect([...owners.among([part])]).toEqual([['plug.on', part]]);
  expect(owners.among([]).size).toBe(0);
  expect(first.get('plug.watts')).toBe(whole);
});
