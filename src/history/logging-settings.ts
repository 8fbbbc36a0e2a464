import { type Entry, isButton } from '../catalog/entry.js';
import type { JsonRecord } from '../common/json.js';
import { isMeasurement } from '../devices/recent/change-recorder.js';

const SECOND_MS = 1000;
const HOUR_S = 3600;

/** Whether it wanders, so that not each of its values is worth keeping. */
export function isWandering(entry: Entry): boolean {
  return (
    isMeasurement(entry) && entry.valueType === 'number' && !/\.(?:blind|position|tilt|dimmer|window)/.test(entry.role)
  );
}

/** The keys that history, sql and influxdb share. Retention is left to the instance's own setting. */
export function settingsFor(entry: Entry, slot: string | undefined): JsonRecord {
  const exact = {
    changesOnly: !isButton(entry),
    debounceTime: 0,
    blockTime: 0,
    changesMinDelta: 0,
    changesRelogInterval: 0,
  };
  if (!isWandering(entry)) return exact;
  // A change within blockTime is dropped. The relog catches up, soon for power, where a late zero would count as use.
  if (slot === 'consumption') return { ...exact, blockTime: 10 * SECOND_MS, changesRelogInterval: 300 };
  const isSlow = ['energy', 'battery', 'temperature', 'humidity', 'pressure'].includes(slot ?? '');
  return { ...exact, blockTime: (isSlow ? 60 : 10) * SECOND_MS, changesRelogInterval: HOUR_S };
}
