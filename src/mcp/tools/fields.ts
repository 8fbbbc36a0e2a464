import { applyDecorators, type Type } from '@nestjs/common';
import { Expose, plainToInstance, Transform, Type as ConvertTo } from 'class-transformer';
import {
  ArrayMaxSize,
  ArrayMinSize,
  IsArray,
  IsBoolean,
  IsIn,
  IsInt,
  IsNumber,
  IsObject,
  IsOptional,
  IsString,
  Max,
  MaxLength,
  Min,
  ValidateBy,
  ValidateIf,
  ValidateNested,
} from 'class-validator';
import { JSONSchema } from 'class-validator-jsonschema';
import { isRecord, jsonOrUndefined, type JsonRecord, nestsDeeperThan } from '../../common/json.js';
import { LIMITS } from '../../common/limits.js';
import { LANGUAGES } from '../../common/text.js';
import { parseBoolean } from '../../common/typed-input.js';
import { schemaOf } from './input-schema.js';

// Each decorator validates one argument, describes it in the schema, and forgives how clients really send it:
// numbers, flags, lists and objects often arrive as JSON text, and some models fill what they do not need with null or "".

interface Field<T> {
  optional?: boolean;
  default?: T;
  /** An empty text is a value here. */
  keepsEmpty?: boolean;
}

interface Bounds {
  min?: number;
  max?: number;
}

type Reader = (value: unknown) => unknown;

const SCALARS = [{ type: 'string' }, { type: 'number' }, { type: 'boolean' }];

function isEmpty(value: unknown): boolean {
  if (Array.isArray(value)) return value.length > 0 && value.every(isEmpty);
  return isRecord(value)
    ? Object.values(value).every(isEmpty)
    : typeof value === 'string'
      ? value.trim() === ''
      : value === null || value === undefined;
}

function field(
  description: string,
  options: Field<unknown>,
  schema: JsonRecord,
  read: Reader,
  checks: PropertyDecorator[],
): PropertyDecorator {
  const isOptional = options.optional === true || options.default !== undefined;
  const [first, ...others] = (schema.anyOf ?? []) as JsonRecord[];
  // Gemini on Vertex refuses anyOf beside any other key.
  const shown = first
    ? { anyOf: [{ ...first, description }, ...others] }
    : { ...schema, default: options.default, description };
  return applyDecorators(
    // Keeps class-transformer from walking into the value, where a key named "constructor" would make it throw.
    ConvertTo(() => Boolean),
    Transform(({ obj, key }) => {
      const given: unknown = (obj as JsonRecord)[key];
      return isOptional && (options.keepsEmpty ? (given ?? null) === null : isEmpty(given))
        ? options.default
        : read(given);
    }),
    ...checks,
    ...(isOptional ? [IsOptional(), Expose()] : []),
    JSONSchema(() => shown),
  );
}

function fromJsonText(value: unknown): unknown {
  const parsed = typeof value === 'string' ? jsonOrUndefined(value) : undefined;
  return parsed === undefined || nestsDeeperThan(parsed, LIMITS.argumentDepth) ? value : parsed;
}

const readText: Reader = (value) => (typeof value === 'number' ? String(value) : value);
const readNumber: Reader = (value) =>
  typeof value === 'string' && !/,\d{3}$/.test(value) ? (jsonOrUndefined(value.replace(',', '.')) ?? value) : value;

function readChoice(choices: readonly string[]): Reader {
  return (value) =>
    (typeof value === 'string' && choices.find((choice) => choice.toLowerCase() === value.trim().toLowerCase())) ||
    value;
}

function readInstance(type: Type): Reader {
  return (value) => {
    const parsed = fromJsonText(value);
    return isRecord(parsed) ? plainToInstance(type, parsed) : parsed;
  };
}

function bounded({ min, max }: Bounds): [JsonRecord, PropertyDecorator[]] {
  return [
    { ...(min !== undefined && { minimum: min }), ...(max !== undefined && { maximum: max }) },
    [...(min === undefined ? [] : [Min(min)]), ...(max === undefined ? [] : [Max(max)])],
  ];
}

export function Text(description: string, options: Field<string> & { max?: number } = {}): PropertyDecorator {
  const checks = [IsString(), MaxLength(options.max ?? LIMITS.textArgumentCharacters)];
  return field(description, options, { type: 'string' }, readText, checks);
}

export function Integer(description: string, options: Field<number> & Bounds = {}): PropertyDecorator {
  const [schema, checks] = bounded(options);
  return field(description, options, { type: 'integer', ...schema }, readNumber, [IsInt(), ...checks]);
}

export function Decimal(description: string, options: Field<number> & Bounds = {}): PropertyDecorator {
  const [schema, checks] = bounded(options);
  const isNumber = IsNumber({}, { message: '$property must be a number' });
  return field(description, options, { type: 'number', ...schema }, readNumber, [isNumber, ...checks]);
}

export function Flag(description: string, options: Field<boolean> = { optional: true }): PropertyDecorator {
  return field(description, options, { type: 'boolean' }, (value) => parseBoolean(value) ?? value, [IsBoolean()]);
}

export function Choice(
  description: string,
  choices: readonly string[],
  options: Field<string> = {},
): PropertyDecorator {
  return field(description, options, { type: 'string', enum: choices }, readChoice(choices), [IsIn(choices)]);
}

function isPresent(holds: (value: unknown) => boolean, expected: string): PropertyDecorator {
  return ValidateBy(
    { name: 'isPresent', validator: { validate: holds } },
    { message: `$property must be ${expected}` },
  );
}

/** Text, a number or a flag, left as sent: only the state or device knows how to read it. */
export function Scalar(
  description: string,
  types: ('string' | 'number' | 'boolean')[],
  options: Field<never> = {},
): PropertyDecorator {
  const schema = types.length === 1 ? { type: types[0] } : { anyOf: types.map((type) => ({ type })) };
  const check = isPresent(
    (value) => ['string', 'number', 'boolean'].includes(typeof value),
    'text, a number or true or false',
  );
  return field(description, options, schema, (value) => value, [check]);
}

/** Any JSON value, left as sent. */
export function AnyValue(description: string, options: Field<never> = {}): PropertyDecorator {
  const list = { type: 'array', items: { anyOf: [...SCALARS, { type: 'object' }] } };
  const schema = { anyOf: [...SCALARS, { type: 'object' }, list, { type: 'null' }] };
  return field(description, { ...options, keepsEmpty: true }, schema, (value) => value, [
    isPresent((value) => value !== undefined, 'given'),
  ]);
}

export function AnyObject(description: string, options: Field<never> = {}): PropertyDecorator {
  return field(description, options, { type: 'object' }, fromJsonText, [IsObject()]);
}

/** A plain value as in `Scalar`, or an object, whose fields the description must name. */
export function ScalarOrNested(
  description: string,
  types: ('string' | 'number' | 'boolean')[],
  type: Type,
  options: Field<never> = {},
): PropertyDecorator {
  const read: Reader = (value) => (isRecord(value) ? plainToInstance(type, value) : value);
  const schema = { anyOf: [...types, 'object'].map((name) => ({ type: name })) };
  return field(description, options, schema, read, [
    isPresent((value) => !Array.isArray(value), 'a value or an object'),
    ValidateIf((_, value) => typeof value === 'object'),
    ValidateNested(),
  ]);
}

export function Nested(description: string, type: Type, options: Field<never> = {}): PropertyDecorator {
  return field(description, options, schemaOf(type), readInstance(type), [IsObject(), ValidateNested()]);
}

function list(
  description: string,
  options: Field<never> & Bounds,
  items: JsonRecord,
  readItem: Reader,
  checks: PropertyDecorator[],
): PropertyDecorator {
  const { min = options.optional ? 0 : 1, max = 100 } = options;
  const read: Reader = (value) => {
    const parsed = fromJsonText(value);
    // Too long a list is cut before its items are examined; one item over the limit is enough to refuse it.
    if (Array.isArray(parsed))
      return parsed
        .filter((item) => !options.optional || !isEmpty(item))
        .slice(0, max + 1)
        .map(readItem);
    return value === undefined || value === null ? value : [readItem(value)];
  };
  return field(description, options, { type: 'array', items }, read, [
    IsArray(),
    ArrayMinSize(min),
    ArrayMaxSize(max),
    ...checks,
  ]);
}

export function TextList(description: string, options: Field<never> & Bounds = {}): PropertyDecorator {
  const checks = [IsString({ each: true }), MaxLength(LIMITS.textArgumentCharacters, { each: true })];
  return list(description, options, { type: 'string' }, readText, checks);
}

export function ChoiceList(
  description: string,
  choices: readonly string[],
  options: Field<never> = {},
): PropertyDecorator {
  return list(description, options, { type: 'string', enum: choices }, readChoice(choices), [
    IsIn(choices, { each: true }),
  ]);
}

/** With `isOpaque` the schema shows bare objects: for a class that holds itself, as many clients cannot follow a `$ref`. */
export function NestedList(
  description: string,
  type: Type,
  options: Field<never> & Bounds & { isOpaque?: boolean } = {},
): PropertyDecorator {
  return list(description, options, options.isOpaque ? { type: 'object' } : schemaOf(type), readInstance(type), [
    IsObject({ each: true }),
    ValidateNested({ each: true }),
  ]);
}

export function Cursor(): PropertyDecorator {
  return Text('nextCursor of the last page', { optional: true });
}

export function Language(): PropertyDecorator {
  return Choice("For names. Default: the system's", LANGUAGES, { optional: true });
}
