import type { Entry } from '../entry.js';
import { hasClosedChoices } from './coerce-value.js';

function toleranceOf(entry: Entry): number {
  if (hasClosedChoices(entry)) return 0;
  if (entry.role.includes('temperature') && !entry.role.includes('color')) return 0.25;
  return entry.role.startsWith('level') && entry.max !== undefined ? Math.abs(entry.max - (entry.min ?? 0)) / 100 : 0;
}

/** Whether a device's report is the value that it was sent. Devices round: 21.3 °C comes back as 21.5. */
export function agrees(entry: Entry, sent: ioBroker.StateValue, reported: ioBroker.StateValue): boolean {
  if (typeof sent !== 'number' || typeof reported !== 'number')
    return String(sent).toLowerCase() === String(reported).toLowerCase();
  return (sent === 0) === (reported === 0) && Math.abs(sent - reported) <= toleranceOf(entry) + 1e-9;
}
