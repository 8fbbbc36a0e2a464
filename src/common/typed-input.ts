import { Failure } from './failure.js';
import { quote } from './text.js';

const BOOLEAN_WORDS = new Map<string, boolean>([
  ...['true', '1', 'on', 'an', 'ein', 'yes', 'ja', 'wahr'].map((word) => [word, true] as const),
  ...['false', '0', 'off', 'aus', 'no', 'nein', 'falsch'].map((word) => [word, false] as const),
]);

export function parseBoolean(input: unknown): boolean | undefined {
  if (typeof input === 'boolean') return input;
  if (typeof input !== 'string' && typeof input !== 'number') return undefined;
  return BOOLEAN_WORDS.get(String(input).trim().toLowerCase());
}

export interface Quantity {
  number: number;
  unit: string;
}

const QUANTITY = /^([+-]?)([\d.,']*\d|\d+)(e[+-]?\d+)?\s*([^\d\s.,+-].{0,20})?$/i;
const THOUSANDS_OR_DECIMALS = /^[1-9]\d{0,2}[.,]\d{3}$/;
const GROUPED = /^([1-9]\d{0,2}([.,'])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?$/;

/** Reads "21,5", "1.234,5" or "21.5 °C". Undefined for text that is no number; throws where it has two readings. */
export function parseQuantity(text: string): Quantity | undefined {
  const match = text.length > 100 ? null : QUANTITY.exec(text.trim().replace('\u2212', '-'));
  if (!match) return undefined;
  const [, sign = '', digits = '', exponent = '', unit = ''] = match;
  if (THOUSANDS_OR_DECIMALS.test(digits)) {
    const decimal = digits.replace(',', '.');
    const whole = digits.replace(/[.,]/, '');
    throw new Failure(
      'ambiguous',
      `${quote(text)} has two readings: ${sign}${Number(decimal)} and ${sign}${whole}.`,
      `Send a JSON number, or the text "${sign}${decimal}0" or "${sign}${whole}".`,
    );
  }
  const grouped = GROUPED.exec(digits);
  const plain = grouped ? `${grouped[1]?.replace(/\D/g, '')}.${grouped[3] ?? '0'}` : digits.replace(',', '.');
  const number = Number(sign + plain + exponent);
  return Number.isFinite(number) ? { number, unit: unit.trim() } : undefined;
}

/** The flag or the plain number that a text spells, if any. */
export function parseScalar(text: string): boolean | number | undefined {
  const quantity = parseQuantity(text);
  return quantity && !quantity.unit
    ? quantity.number
    : /^(?:true|false)$/i.test(text.trim())
      ? parseBoolean(text)
      : undefined;
}

const UNIT_SPELLINGS: [RegExp, string][] = [
  [/^(?:°|º|grad|degrees?)?\s*(?:c|celsius)$|^℃$/i, '°C'],
  [/^(?:°|º|grad|degrees?)?\s*(?:f|fahrenheit)$|^℉$/i, '°F'],
  [/^(?:°?k|kelvin)$/i, 'K'],
  [/^(?:°|º|grad|degrees?)$/i, '°'],
  [/^(?:%|100%|percent|prozent)$/i, '%'],
  [/^(?:s|secs?|seconds?|sek|sekunden?)$/i, 's'],
  [/^(?:mins?|minutes?|minuten)$/i, 'min'],
  [/^(?:w|watts?)$/i, 'W'],
  [/^(?:mireds?|mirek)$/i, 'mired'],
];

export function canonicalUnit(unit: string): string {
  const trimmed = unit.trim();
  return UNIT_SPELLINGS.find(([spelling]) => spelling.test(trimmed))?.[1] ?? trimmed;
}

/** Whether a typed unit names the state's. Case is forgiven except in a leading m, which is milli or mega. */
export function isSameUnit(typed: string, declared: string): boolean {
  const [given, wanted] = [canonicalUnit(typed), canonicalUnit(declared)];
  if (given === '°') return wanted.startsWith('°');
  return given.toLowerCase() === wanted.toLowerCase() && (!/^m[wvaj]/i.test(given) || given[0] === wanted[0]);
}
