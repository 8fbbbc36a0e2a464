import type { Entry } from '../../catalog/entry.js';
import { isVariable } from '../../catalog/special-states.js';
import { measurements } from '../capabilities/measurements.js';
import type { Device } from '../model/device.js';
import { linksIn, pointsOf } from '../slots/slot.js';
import { isMeasurement } from './change-recorder.js';

/** In the order in which they are listed: what a resident would notice, what adapters tell of themselves, and the rest. */
export const CHANGE_KINDS = ['event', 'status', 'measurement'] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

const WANDERING = new Set([...Object.keys(measurements.slots!), 'battery', 'heating']);

/** Many adapters declare their readings writable, and report a blind's position read-only, so the device decides. */
export function kindOf(entry: Entry, device: Device | undefined, isAcknowledged: boolean): ChangeKind {
  const isOwn = ({ entry: { id, alias } }: { entry: Entry }): boolean => id === entry.id || alias?.readId === entry.id;
  const slots = linksIn(device?.slots ?? {}).filter(([, link]) => pointsOf(link).some(isOwn));
  if (slots.length > 0) return slots.every(([name]) => WANDERING.has(name)) ? 'measurement' : 'event';
  const isNumber = entry.valueType === 'number' && !entry.labels;
  if (isMeasurement(entry) || (isNumber && (isAcknowledged || entry.role.startsWith('value')))) return 'measurement';
  const isHappening = /^(?:button|action|scene|switch|sensor)/.test(entry.role) || isVariable(entry.id);
  return isHappening || !isAcknowledged ? 'event' : 'status';
}
