import type { Entry } from '../catalog/entry.js';
import { fold } from '../common/text.js';
import { canonicalUnit, parseBoolean } from '../common/typed-input.js';
import { tidy } from '../installation/states/coerce-value.js';

const MEGA = 1_000_000;
const OPEN_WORD = /^(?:open|opened|offen|geoffnet|auf|oben|up|unlocked|entriegelt|tilted|gekippt)$/;
const SHUT_WORD = /^(?:closed?|geschlossen|zu|unten|down|locked|verriegelt|abgeschlossen)$/;

/** The stored values for 0 % and 100 %. */
function endsOf({ min = 0, max = 100, labels, role }: Entry): [number, number] {
  // Homematic declares 100.5 or 101, and means "the last level" and "no change" by the values above 100.
  const top = max > 100 && max <= 102 ? 100 : max > 1 && max <= 1.02 ? 1 : max;
  const isInverted =
    !role.includes('dimmer') && OPEN_WORD.test(fold(labels?.[min] ?? '')) && SHUT_WORD.test(fold(labels?.[top] ?? ''));
  return isInverted ? [top, min] : [min, top];
}

export function fromPercent(state: Entry, percent: number): number {
  const [zero, full] = endsOf(state);
  const exact = zero + ((full - zero) * percent) / 100;
  if (Math.abs(full - zero) <= 1 || state.step) return tidy(exact);
  // On a coarse scale, rounding must not turn "a little" into "off".
  return percent > 0 && Math.round(exact) === zero ? zero + Math.sign(full - zero) : Math.round(exact);
}

export function toPercent(state: Entry, value: number): number {
  const [zero, full] = endsOf(state);
  const percent = Math.min(100, Math.max(0, ((value - zero) / (full - zero || 1)) * 100));
  return percent > 0 ? Math.max(1, Math.round(percent)) : 0;
}

/** Kelvin and mired never overlap for lamps, so the range or the present value tells where the unit is missing. */
export function countsMired({ unit = '', max }: Entry, present: unknown): boolean {
  if (['mired', 'K'].includes(canonicalUnit(unit))) return canonicalUnit(unit) === 'mired';
  const sample = max ?? present;
  return typeof sample === 'number' && sample > 0 && sample <= 1000;
}

/** The same formula converts in both directions. */
export function swapKelvinAndMired(value: number): number {
  return Math.round(MEGA / value);
}

export function isOn(value: unknown): boolean {
  return parseBoolean(value) ?? Boolean(value);
}

/** ioBroker's convention is that true, or any number but 0, means open or unlocked. A state's own labels outrank it. */
export function isOpen({ labels }: Entry, value: ioBroker.StateValue): boolean {
  const label = fold(labels?.[String(value)] ?? '');
  return OPEN_WORD.test(label) || (!SHUT_WORD.test(label) && isOn(value));
}

export function positionWord(text: string): number | undefined {
  return OPEN_WORD.test(fold(text)) ? 100 : SHUT_WORD.test(fold(text)) ? 0 : undefined;
}
