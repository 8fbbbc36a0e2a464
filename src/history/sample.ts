import { parseBoolean } from '../common/typed-input.js';

/** From this share of the time on, a range counts as known throughout. */
export const FULL_COVERAGE = 0.99;

/** A logged value, in force until the next one. Null marks the start of a time in which nothing was logged. */
export interface Sample {
  val: ioBroker.StateValue;
  ts: number;
  /** On a null that the logging instance wrote as it stopped or started. */
  isMarker?: true;
}

/** Undefined for a value that has no size, such as free text. */
export function magnitudeOf(value: ioBroker.StateValue): number | undefined {
  if (value === null || (typeof value === 'string' && value.trim() === '')) return undefined;
  const number = Number(value);
  if (Number.isFinite(number)) return number;
  const flag = parseBoolean(value);
  return flag === undefined ? undefined : Number(flag);
}

/** Drops the noise of floating-point sums, and no digit before the point. */
export function rounded(value: number): number {
  return Math.abs(value) >= 1e8 ? Math.round(value) : Number(value.toPrecision(8));
}
