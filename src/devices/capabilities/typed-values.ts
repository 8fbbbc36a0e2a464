import { tidy } from '../../catalog/values/coerce-value.js';
import { Failure } from '../../common/failure.js';
import { fold, quote } from '../../common/text.js';
import { isSameUnit, parseBoolean, parseQuantity } from '../../common/typed-input.js';
import type { Readings } from '../slots/readings.js';
import type { Value } from '../slots/slot.js';
import { type Setting, takes } from './capability.js';

export interface Amount {
  number: number;
  /** A step from the present value, typed with its sign: "+10". */
  isRelative: boolean;
  unit: string;
}

type Named = (word: string) => number | undefined;

export function invalid(message: string, hint: string): Failure {
  return new Failure('invalid_value', `${message} Nothing was written.`, hint);
}

export function flagOf(typed: Value, name: string, yes: string[] = [], no: string[] = []): boolean {
  const word = fold(String(typed));
  const flag = yes.includes(word) || (no.includes(word) ? false : parseBoolean(typed));
  if (flag === undefined)
    throw invalid(`${name} is ${quote(typed)}, which is neither true nor false.`, 'Send true or false.');
  return flag;
}

export function amountOf(typed: Value, name: string, unit?: string, named?: Named): Amount {
  if (typeof typed === 'number') return { number: typed, isRelative: false, unit: '' };
  const text = String(typed)
    .trim()
    .replace('\u2212', '-')
    .replace(/^([+-])\s+/, '$1');
  const byName = named?.(text);
  if (byName !== undefined) return { number: byName, isRelative: false, unit: '' };
  const quantity = parseQuantity(text);
  if (!quantity || (unit && quantity.unit && !isSameUnit(quantity.unit, unit))) {
    throw invalid(
      `${name} is ${quote(typed)}, which is not a number${unit ? ` in ${unit}` : ''}.`,
      'Send a number, or a step such as "+10".',
    );
  }
  return { ...quantity, isRelative: /^[+-]/.test(text) };
}

export function percentOf(typed: Value, name: string, named?: Named): Amount {
  const amount = amountOf(typed, name, '%', named);
  const { number, isRelative } = amount;
  if (Math.abs(number) > 100 || (number < 0 && !isRelative)) {
    throw invalid(
      `${name} is ${number}, outside the range 0 to 100 %.`,
      'Send a percentage, or a step as text, such as "-10".',
    );
  }
  if (number > 0 && number < 1)
    throw invalid(
      `${name} is ${number}, which may mean ${number} % or ${number * 100} %.`,
      'Send a percentage from 0 to 100.',
    );
  return amount;
}

export function isStep(wanted: unknown): boolean {
  return (wanted as Partial<Amount> | undefined)?.isRelative === true;
}

export const clamp = (value: number, min: number = -Infinity, max: number = Infinity): number =>
  Math.min(max, Math.max(min, value));

/** A step stops at the end of the range; an absolute value outside it is an error further on. */
export function resolve(name: string, amount: Amount, present: number | undefined, min?: number, max?: number): number {
  if (!amount.isRelative) return amount.number;
  if (present !== undefined) return clamp(tidy(present + amount.number), min, max);
  throw new Failure(
    'unavailable',
    `The present ${name} is unknown, so a step cannot be taken.`,
    'Send an absolute value.',
  );
}

/** A number in the unit and range of the slot's own state. */
export function ownAmount(name: string, slot: string, amount: Amount, now: Readings, defaultUnit: string = ''): number {
  const { min, max } = now.device.slots[slot]!.command!.entry;
  const unit = now.unitOf(slot) ?? defaultUnit;
  if (amount.unit && !isSameUnit(amount.unit, unit))
    throw new Failure(
      'invalid_value',
      `It counts in ${unit || 'no unit'}, not in ${amount.unit}.`,
      'Convert the value.',
    );
  return resolve(name, amount, now.stepBase(slot), min, max);
}

export function percentSetting(slot: string, help: string, named?: Named): Setting<Amount> {
  return {
    help,
    types: ['number', 'string'],
    parse: (typed, name) => percentOf(typed, name, named),
    isOffered: takes(slot),
    plan: (amount, now) => [now.write(slot, resolve(slot, amount, now.stepBase(slot), 0, 100))],
  };
}
