import type { Rgb } from 'culori';
import { Failure } from '../../common/failure.js';
import { fold, quote } from '../../common/text.js';
import { isSameUnit, parseBoolean, parseQuantity } from '../../common/typed-input.js';
import { kelvinForWord, parseColor } from '../color.js';
import { positionWord } from '../scale.js';

export const CAPABILITIES = [
  'power',
  'brightness',
  'color',
  'color_temperature',
  'position',
  'temperature',
  'mode',
  'volume',
  'locked',
  'stop',
] as const;
export type Capability = (typeof CAPABILITIES)[number];

type Typed = string | number | boolean;
export type TypedWishes = Partial<Record<Capability, Typed>>;

export interface Amount {
  number: number;
  /** A step from the present value, typed with its sign: "+10". */
  isRelative: boolean;
  unit: string;
}

/** What a caller asks of a device, understood but not yet fitted to one. */
export interface Wishes {
  power?: boolean;
  brightness?: Amount;
  color?: Rgb;
  color_temperature?: Amount;
  position?: Amount;
  temperature?: Amount;
  mode?: Typed;
  volume?: Amount;
  locked?: boolean;
  stop?: true;
}

function invalid(message: string, hint: string): Failure {
  return new Failure('invalid_value', `${message} Nothing was written.`, hint);
}

function flagOf(name: Capability, typed: Typed, words: Record<string, boolean> = {}): boolean {
  const word = fold(String(typed));
  const flag = Object.hasOwn(words, word) ? words[word] : parseBoolean(typed);
  if (flag === undefined)
    throw invalid(`${name} is ${quote(typed)}, which is neither true nor false.`, 'Send true or false.');
  return flag;
}

function amountOf(name: Capability, typed: Typed, unit?: string, named?: (word: string) => number | undefined): Amount {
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

function percentOf(name: Capability, typed: Typed, named?: (word: string) => number | undefined): Amount {
  const amount = amountOf(name, typed, '%', named);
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

const LOCK_WORDS = {
  locked: true,
  lock: true,
  zu: true,
  verriegelt: true,
  abgeschlossen: true,
  unlocked: false,
  unlock: false,
  auf: false,
  offen: false,
  entriegelt: false,
};

function checkConsistent({ power, brightness, color, color_temperature: kelvin, stop, position }: Wishes): void {
  const isLit = brightness && (brightness.isRelative || brightness.number > 0);
  const conflict =
    (power === false && (isLit ?? color ?? kelvin) && 'power false with a brightness or colour') ||
    (power === true && brightness && !isLit && 'power true with brightness 0') ||
    (color && kelvin && 'color with color_temperature') ||
    (stop && position && 'stop with position');
  if (conflict) throw invalid(`The request contradicts itself: ${conflict}.`, 'Leave one of them out.');
}

export function readWishes(typed: TypedWishes): Wishes {
  const read = <T>(name: Capability, reader: (name: Capability, value: Typed) => T): T | undefined => {
    const value = typed[name];
    return value === undefined ? undefined : reader(name, value);
  };
  const white = read('color', (_, value) => kelvinForWord(String(value)));
  const wishes: Wishes = {
    power: read('power', flagOf),
    brightness: read('brightness', percentOf),
    color: white ? undefined : read('color', (_, value) => parseColor(String(value))),
    color_temperature:
      read('color_temperature', (name, value) => amountOf(name, value, 'K', kelvinForWord)) ??
      (white ? amountOf('color', white) : undefined),
    position: read('position', (name, value) => percentOf(name, value, positionWord)),
    temperature: read('temperature', amountOf),
    mode: typed.mode,
    volume: read('volume', percentOf),
    locked: read('locked', (name, value) => flagOf(name, value, LOCK_WORDS)),
    stop: read('stop', flagOf) || undefined,
  };
  if (Object.values(wishes).every((wish) => wish === undefined))
    throw invalid('set asks for nothing.', `Give one of ${CAPABILITIES.join(', ')}.`);
  checkConsistent(wishes);
  return wishes;
}
