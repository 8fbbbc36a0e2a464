import { Failure } from '../../common/failure.js';
import { jsonOrUndefined } from '../../common/json.js';
import { fold, quote } from '../../common/text.js';
import { isSameUnit, parseBoolean, parseQuantity } from '../../common/typed-input.js';
import type { ValueSpec } from '../entry.js';

const CHOICES_SHOWN = 40;

function invalid(message: string, hint: string): Failure {
  return new Failure('invalid_value', message, hint);
}

export function describeChoices(labels: Record<string, string>): string {
  const choices = Object.entries(labels).map(([key, label]) =>
    key === label ? quote(key) : `${quote(label)} (${key})`,
  );
  return choices.slice(0, CHOICES_SHOWN).join(', ') + (choices.length > CHOICES_SHOWN ? ', …' : '');
}

function notAChoice(input: unknown, labels: Record<string, string>): Failure {
  return invalid(`${quote(input)} is not one of the choices: ${describeChoices(labels)}.`, 'Send one of them.');
}

/** The stored key whose label, or failing that whose own spelling, the text is. */
function keyForLabel(text: string, labels: Record<string, string> = {}): string | undefined {
  const keys = Object.keys(labels);
  const lower = text.trim().toLowerCase();
  // Folding drops signs and separators, which are the whole difference between "+1,5" and "-1.5".
  const folded = /[\d+]/.test(text) ? '' : fold(text);
  const rules = [
    (key: string): boolean => labels[key] === text,
    (key: string): boolean => labels[key]?.toLowerCase() === lower || key.toLowerCase() === lower,
    (key: string): boolean => folded !== '' && fold(labels[key] ?? '') === folded,
  ];
  const found = rules.map((rule) => keys.filter(rule)).find((matches) => matches.length > 0) ?? [];
  if (found.length <= 1) return found[0];
  throw new Failure(
    'ambiguous',
    `${quote(text)} stands for several values: ${found.join(', ')}.`,
    'Send the value itself.',
  );
}

/** Labels beside a real range only name special values, such as "closed" for 0 °C. */
export function hasClosedChoices({ labels, min, max, unit, role }: ValueSpec): boolean {
  if (!labels) return false;
  if (min === undefined || max === undefined) return !unit;
  const isContinuous = unit !== undefined || /^level\.(?!mode|effect)/.test(role);
  const labelledInRange = Object.keys(labels).filter((key) => Number(key) >= min && Number(key) <= max);
  return !isContinuous && (role.startsWith('level.mode') || labelledInRange.length >= max - min + 1);
}

function toBoolean(input: unknown, spec: ValueSpec): boolean {
  const key = typeof input === 'string' ? keyForLabel(input, spec.labels) : undefined;
  const value = parseBoolean(key ?? input);
  if (value !== undefined) return value;
  const choices = spec.labels ? `, or ${describeChoices(spec.labels)}` : '';
  throw invalid(`${quote(input)} is neither on nor off.`, `Send true or false${choices}.`);
}

function numberInText(text: string, spec: ValueSpec): number {
  const key = keyForLabel(text, spec.labels);
  if (key !== undefined && Number.isFinite(Number(key))) {
    if (text.trim() === key || !Object.hasOwn(spec.labels ?? {}, text.trim())) return Number(key);
    throw new Failure('ambiguous', `${quote(text)} is a value and also the label of ${key}.`, 'Send a JSON number.');
  }
  const quantity = parseQuantity(text);
  if (!quantity) {
    if (spec.labels && hasClosedChoices(spec)) throw notAChoice(text, spec.labels);
    throw invalid(`${quote(text)} is not a number.`, `Send a number${spec.unit ? ` in ${spec.unit}` : ''}.`);
  }
  const isUnlabelledPercent = !spec.unit && spec.max === 100 && isSameUnit(quantity.unit, '%');
  if (quantity.unit && !isUnlabelledPercent && !isSameUnit(quantity.unit, spec.unit ?? '')) {
    const expected = spec.unit ? `the state's unit is ${spec.unit}` : 'the state has no unit';
    throw invalid(`${quote(text)} is in ${quantity.unit}, but ${expected}.`, 'Convert it and send a plain number.');
  }
  return quantity.number;
}

function checkRange(value: number, { min, max, unit }: ValueSpec): void {
  if (value >= (min ?? -Infinity) && value <= (max ?? Infinity)) return;
  const range = min === undefined ? `up to ${max}` : max === undefined ? `from ${min} upwards` : `${min} to ${max}`;
  throw invalid(`${value} is outside the range ${range}${unit ? ` ${unit}` : ''}.`, 'Send a value within the range.');
}

/** Removes the noise that binary fractions leave behind. */
export function tidy(value: number): number {
  return Number.isInteger(value) ? value : Number(value.toPrecision(12));
}

function toNumber(input: unknown, spec: ValueSpec): number {
  if (typeof input !== 'number' && typeof input !== 'string')
    throw invalid(`${quote(input)} is not a number.`, 'Send a number.');
  const value = typeof input === 'string' ? numberInText(input, spec) : input;
  if (!Number.isFinite(value)) throw invalid(`${value} is not a finite number.`, 'Send a number.');
  if (Object.keys(spec.labels ?? {}).some((key) => key.trim() !== '' && Number(key) === value)) return value;
  if (spec.labels && hasClosedChoices(spec)) throw notAChoice(input, spec.labels);
  checkRange(value, spec);
  if (!spec.step || spec.step <= 0) return value;
  // The controller rounds to the step as well, silently. Doing it here makes the result say what was written.
  const stepped = tidy(Math.round(value / spec.step) * spec.step);
  checkRange(stepped, spec);
  return stepped;
}

function toText(input: unknown, { labels }: ValueSpec): string | null {
  if (input === null) return null;
  const text = typeof input === 'string' ? input : JSON.stringify(input);
  if (!labels || Object.hasOwn(labels, text)) return text;
  const key = keyForLabel(text, labels);
  if (key === undefined) throw notAChoice(input, labels);
  return key;
}

/** ioBroker stores lists and objects as JSON text. */
function toJson(input: unknown, { valueType }: ValueSpec): string | null {
  if (input === null) return null;
  const parsed = typeof input === 'string' ? jsonOrUndefined(input) : input;
  const fits =
    valueType === 'array'
      ? Array.isArray(parsed)
      : valueType === 'object'
        ? typeof parsed === 'object'
        : parsed !== undefined;
  if (!fits)
    throw invalid(`${quote(input)} is not a JSON ${valueType === 'json' ? 'value' : valueType}.`, 'Send valid JSON.');
  return typeof input === 'string' ? input : JSON.stringify(input);
}

function toMixed(input: unknown, spec: ValueSpec): ioBroker.StateValue {
  if (typeof input === 'object' && input !== null) return JSON.stringify(input);
  if (typeof input === 'number') return toNumber(input, spec);
  const key = typeof input === 'string' ? keyForLabel(input, spec.labels) : undefined;
  if (key !== undefined) return (jsonOrUndefined(key) ?? key) as ioBroker.StateValue;
  // A range is for numbers, however they are sent. Words such as "auto" may stand beside it.
  const hasRange = (spec.min ?? spec.max) !== undefined;
  return hasRange && typeof input === 'string' && parseQuantity(input)
    ? toNumber(input, spec)
    : (input as ioBroker.StateValue);
}

/** The value to store for what a person or model sent. Throws wherever it would have to guess. */
export function coerceValue(input: unknown, spec: ValueSpec): ioBroker.StateValue {
  switch (spec.valueType) {
    case 'boolean':
      return toBoolean(input, spec);
    case 'number':
      return toNumber(input, spec);
    case 'string':
      return toText(input, spec);
    case 'array':
    case 'object':
    case 'json':
      return toJson(input, spec);
    default:
      return toMixed(input, spec);
  }
}
