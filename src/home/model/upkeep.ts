import type { Entry } from '../../catalog/entry.js';
import { lastSegment } from '../../common/ids.js';
import type { Slot, Slots } from './device.js';

const UPKEEP: [Slot, valueType: string, role: RegExp, key: RegExp][] = [
  ['unreachable', 'boolean', /^indicator(?:\.maintenance)?\.unreach$/, /^(?:unreach|offline)$/i],
  ['reachable', 'boolean', /^indicator\.(?:reachable|connected)$/, /^(?:available|online|reachable|alive|present)$/i],
  [
    'lowBattery',
    'boolean',
    /^indicator(?:\.maintenance)?\.(?:lowbat|battery)$/,
    /^(?:low_?bat|battery_?low|low_?battery)$/i,
  ],
  ['battery', 'number', /^(?:value\.battery|battery\.percent)$/, /^battery(?:_?(?:level|percent))?$/i],
];

/** The states that tell whether a thing can be reached and how its battery is. */
export function upkeepOf(states: Entry[]): Slots {
  // A sticky flag stays set after the device is back; a cloud or MQTT link is not the device's own reachability.
  const current = states.filter(
    ({ id, unit }) => !/sticky|_ALARM$|\.(?:cloud|mqtt)\.[^.]+$/i.test(id) && !/^m?V$/.test(unit ?? ''),
  );
  const slots: Slots = {};
  for (const [slot, valueType, role, key] of UPKEEP) {
    const fitting = current.filter((state) => state.valueType === valueType);
    const found = fitting.find((state) => role.test(state.role)) ?? fitting.find(({ id }) => key.test(lastSegment(id)));
    if (found) slots[slot] = found;
  }
  return slots;
}
