import { tidy } from '../../catalog/values/coerce-value.js';
import { fold } from '../../common/text.js';
import { wordList } from './flag.js';
import type { Codec, Point } from './slot.js';

export const OPEN_WORDS = 'open, opened, offen, geöffnet, auf, oben, up';
export const SHUT_WORDS = 'close, closed, geschlossen, zu, unten, down';
const [OPEN, SHUT] = [wordList(OPEN_WORDS), wordList(SHUT_WORDS)];

export function positionWord(text: string): number | undefined {
  return OPEN.includes(fold(text)) ? 100 : SHUT.includes(fold(text)) ? 0 : undefined;
}

/** The stored values for 0 % and 100 %. */
function endsOf({ entry: { min = 0, max = 100, labels, role }, range, inverted, flipped }: Point): [number, number] {
  // Homematic declares 100.5 or 101, and means "the last level" and "no change" by the values above 100.
  // A dimmer that counts from 1 is off by its switch, and its 30 is still 30 %.
  const [low, high] = range ?? [
    min === 1 && max >= 100 ? 0 : min,
    max > 100 && max <= 102 ? 100 : max > 1 && max <= 1.02 ? 1 : max,
  ];
  const isLabelledBackwards =
    labels !== undefined &&
    !role.includes('dimmer') &&
    positionWord(labels[low] ?? '') === 100 &&
    positionWord(labels[high] ?? '') === 0;
  return (isLabelledBackwards || Boolean(inverted)) === Boolean(flipped) ? [low, high] : [high, low];
}

export function fromPercent(point: Point, percent: number): number {
  const [zero, full] = endsOf(point);
  const exact = zero + ((full - zero) * percent) / 100;
  if (Math.abs(full - zero) <= 1 || point.entry.step) return tidy(exact);
  // On a coarse scale, rounding must not turn "a little" into "off".
  const rounded = percent > 0 && Math.round(exact) === zero ? zero + Math.sign(full - zero) : Math.round(exact);
  const { min = -Infinity, max = Infinity } = point.entry;
  const stored = Math.min(max, Math.max(min, rounded));
  return point.toStored?.(stored) ?? stored;
}

export function toPercent(point: Point, stored: number): number {
  const [zero, full] = endsOf(point);
  const percent = Math.min(100, Math.max(0, ((stored - zero) / (full - zero || 1)) * 100));
  return percent > 0 ? Math.max(1, Math.round(percent)) : 0;
}

export const PERCENT: Codec = {
  takes: ({ valueType }) => valueType === 'number',
  endsOf,
  decode: (point, stored) => (typeof stored === 'number' ? toPercent(point, stored) : undefined),
  encode: (point, value) => fromPercent(point, Number(value)),
  agrees: (_, asked, reported) => (asked === 0) === (reported === 0) && Math.abs(Number(asked) - Number(reported)) <= 1,
};
