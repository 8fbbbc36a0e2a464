import { canonicalUnit } from '../common/typed-input.js';

const KILOWATTS = new Map([
  ['w', 0.001],
  ['kw', 1],
]);
const KILOWATT_HOURS = new Map([
  ['ws', 1 / 3_600_000],
  ['wmin', 1 / 60_000],
  ['wh', 0.001],
  ['kwh', 1],
  ['kw/h', 1],
]);

/** Defined for a state that holds power, whose consumption is its integral. */
export function kilowattsPer(unit: string = ''): number | undefined {
  return KILOWATTS.get(canonicalUnit(unit).toLowerCase());
}

/** Defined for a state that counts energy. The case of an m tells mega from milli. */
export function kilowattHoursPer(unit: string = ''): number | undefined {
  const bare = unit.replace(/[\s·]/g, '');
  return /^m[Ww]h$/.test(bare) ? 1e-6 : /^mwh$/i.test(bare) ? 1000 : KILOWATT_HOURS.get(bare.toLowerCase());
}
