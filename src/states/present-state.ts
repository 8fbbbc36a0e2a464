import type { Entry } from '../catalog/entry.js';
import { jsonLength } from '../common/json.js';
import { sliceFitting } from '../common/paging.js';

const VALUE_CHARACTERS = 40_000;

const QUALITY_PROBLEMS = new Map([
  [0x01, 'general problem'],
  [0x02, 'no connection'],
  [0x10, 'substitute value from the controller'],
  [0x11, 'problem in the instance'],
  [0x12, 'instance not connected'],
  [0x20, 'initial default, never reported'],
  [0x40, 'substitute value from the device or instance'],
  [0x41, 'problem in the device'],
  [0x42, 'device not connected'],
  [0x44, 'device reports an error'],
  [0x80, 'substitute value from the sensor'],
  [0x81, 'problem in the sensor'],
  [0x82, 'sensor not connected'],
  [0x84, 'sensor reports an error'],
]);

export interface ValuePiece {
  value: ioBroker.StateValue;
  truncated?: true;
  total?: number;
  nextValueOffset?: number;
}

export interface StateView extends ValuePiece {
  id: string;
  ack: boolean;
  ts: number;
  lc?: number;
  q?: number;
  from?: string;
  user?: string;
  c?: string;
  unit?: string;
  label?: string;
  unreliable?: true;
  quality?: string;
  empty?: true;
}

export function valuePiece(value: ioBroker.StateValue, offset: number = 0): ValuePiece {
  if (value === null || typeof value === 'number' || typeof value === 'boolean') return { value };
  if (offset === 0 && jsonLength(value) <= VALUE_CHARACTERS) return { value };
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  const piece = sliceFitting(text, offset, VALUE_CHARACTERS);
  const end = offset + piece.length;
  return { value: piece, total: text.length, ...(end < text.length && { truncated: true, nextValueOffset: end }) };
}

export function labelOf({ labels }: Entry, value: ioBroker.StateValue): string | undefined {
  return labels && typeof value !== 'object' && Object.hasOwn(labels, String(value))
    ? labels[String(value)]
    : undefined;
}

export function presentState(entry: Entry, state: ioBroker.State | undefined, valueOffset?: number): StateView {
  const { id, unit } = entry;
  if (!state) return { id, value: null, ack: false, ts: 0, unit, empty: true };
  const { val, ack, ts, lc, q = 0, from, user, c } = state;
  const quality = q ? { unreliable: true as const, quality: QUALITY_PROBLEMS.get(q) ?? `code ${q}` } : {};
  return {
    id,
    ...valuePiece(val, valueOffset),
    unit,
    label: labelOf(entry, val),
    ack,
    ts,
    lc,
    q,
    ...quality,
    from,
    user,
    c,
  };
}
