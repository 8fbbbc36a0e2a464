import { isIP } from 'node:net';
import { isDeepStrictEqual } from 'node:util';
import { coerceValue } from '../../catalog/values/coerce-value.js';
import { asFailure, Failure } from '../../common/failure.js';
import { isRecord, type JsonRecord, mapValues } from '../../common/json.js';
import { fold, quote } from '../../common/text.js';
import type { Field } from './settings-page.js';

const VALUE_TYPES: Record<string, string> = { checkbox: 'boolean', number: 'number', port: 'number', slider: 'number' };

export function nameOfField({ key, labels: [label] }: Field): string {
  return label && label !== key ? `${label} (${key})` : key;
}

function refused(field: Field, reason: string, details?: JsonRecord): Failure {
  return new Failure(
    'invalid_value',
    `${nameOfField(field)}: ${reason} Nothing was written.`,
    'Correct it and call again.',
    details,
  );
}

/** By its key, or by its label in any of the page's languages. */
export function fieldNamed(fields: Field[], typed: string): Field {
  const isSpelled = (text: string): boolean => fold(text) === fold(typed);
  const rules: ((field: Field) => boolean)[] = [
    ({ key }): boolean => key === typed.trim().replace(/^native\./, ''),
    ({ key, labels }): boolean => [key, ...labels].some(isSpelled),
  ];
  const found = rules.map((rule) => fields.filter(rule)).find((some) => some.length > 0) ?? [];
  if (found.length === 1) return found[0]!;
  const near = fields.filter(({ key, labels }) => fold([key, ...labels].join(' ')).includes(fold(typed)));
  throw new Failure(
    found.length > 1 ? 'ambiguous' : 'not_found',
    `${quote(typed)} ${found.length > 1 ? 'fits several settings' : 'is no setting of it'}. Nothing was written.`,
    'Pass the key of a candidate. Without settings, the call shows them all.',
    {
      candidates: (found.length > 1 ? found : near)
        .slice(0, 20)
        .map(({ key, labels, section }) => ({ key, label: labels[0], section })),
    },
  );
}

function optionFor(field: Field, typed: unknown): unknown {
  const options = field.options!;
  const text = typeof typed === 'string' ? typed.trim() : JSON.stringify(typed);
  const rules: ((option: (typeof options)[number]) => boolean)[] = [
    ({ value }): boolean => value === typed,
    ({ value }): boolean => String(value).toLowerCase() === text.toLowerCase(),
    ({ labels }): boolean => fold(text) !== '' && labels.some((label) => fold(label) === fold(text)),
  ];
  const [option, other] = rules.map((rule) => options.filter(rule)).find((some) => some.length > 0) ?? [];
  if (option && !other) return option.value;
  throw refused(field, `${quote(typed)} is not one of its options.`, {
    options: options.map(({ value, labels: [label] }) => ({ value, label })),
  });
}

function rowsFor(field: Field, typed: unknown, stored: unknown): JsonRecord[] {
  if (!Array.isArray(typed) || !typed.every(isRecord)) throw refused(field, 'It takes the whole list of its rows.');
  const rows = [stored].flat().filter(isRecord);
  // Or a row that is given without its password would lose it.
  const first = field.columns![0]?.key ?? '';
  const whole = typed.map((row) => ({ ...rows.find((old) => old[first] === row[first]), ...row }));
  return whole.map((row) =>
    mapValues(row, (value, key) => {
      if (rows.some((old) => isDeepStrictEqual(old[key], value))) return value;
      const column = field.columns!.find((one) => one.key === key);
      if (!column)
        throw refused(field, `It has no column ${quote(key)}.`, { columns: field.columns!.map((one) => one.key) });
      if (column.isSealed) throw refused(column, "It can be set only on the instance's settings page.");
      return valueFor(column, value, undefined);
    }),
  );
}

function singleValueFor(field: Field, typed: unknown, stored: unknown): unknown {
  if (field.options) return optionFor(field, typed);
  const storedType = stored === null || stored === undefined ? undefined : typeof stored;
  const isText = ['text', 'password', 'ip', 'chips'].includes(field.type);
  const valueType = VALUE_TYPES[field.type] ?? (isText ? 'string' : storedType);
  if (valueType === undefined || valueType === 'object') {
    if (valueType && (typeof typed !== 'object' || Array.isArray(typed) !== Array.isArray(stored)))
      throw refused(field, `It takes ${Array.isArray(stored) ? 'a list' : 'an object'}.`);
    return typed;
  }
  if (valueType !== 'string') {
    try {
      return coerceValue(typed, { valueType, role: '', unit: field.unit, min: field.min, max: field.max });
    } catch (error) {
      throw refused(field, asFailure(error).message.replace(/\bstate\b/, 'setting'));
    }
  }
  if (typeof typed !== 'string' && typeof typed !== 'number') throw refused(field, 'It takes a text.');
  const text = field.type === 'password' ? String(typed) : String(typed).trim();
  if (text.length > (field.maxLength || Infinity))
    throw refused(field, `It takes at most ${field.maxLength} characters.`);
  if (field.type === 'ip' && !isIP(text)) throw refused(field, `${quote(text)} is not an IP address.`);
  return text;
}

/** What is to be stored for a typed value, checked against the field, or else against what is stored now. */
export function valueFor(field: Field, typed: unknown, stored: unknown): unknown {
  if (isDeepStrictEqual(typed, stored)) return stored;
  if (field.isReadOnly) throw refused(field, 'Its settings page does not let it be changed.');
  if (field.columns) return rowsFor(field, typed, stored);
  if (!field.isList) {
    const value = singleValueFor(field, typed, stored);
    if (field.type === 'port' && !Number.isInteger(value)) throw refused(field, 'A port is a whole number.');
    return value;
  }
  const items =
    typeof typed === 'string' ? typed.split(field.delimiter ?? ',').filter((item) => item.trim()) : [typed].flat();
  const values = items.map((item) => singleValueFor(field, item, ''));
  return field.delimiter ? values.join(field.delimiter) : values;
}
