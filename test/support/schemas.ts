import { LANGUAGES } from '../../src/common/text.js';

export interface Argument {
  /** Such as `states[].id`. */
  path: string;
  required: boolean;
  schema: any;
}

export function argumentsOf({ properties = {}, required = [] }: any, prefix = ''): Argument[] {
  return Object.entries<any>(properties).flatMap(([name, schema]) => [
    { path: prefix + name, required: required.includes(name), schema },
    ...argumentsOf(schema.items ?? schema, `${prefix}${name}${schema.items ? '[]' : ''}.`),
  ]);
}

export function descriptionOf({ description, anyOf }: any): string | undefined {
  return description ?? anyOf?.[0].description;
}

export function typeOf({ type, anyOf, enum: choices, items }: any): string {
  if (items) return `list of ${typeOf(items)}`;
  if (choices) return String(choices) === String(LANGUAGES) ? 'language' : choices.join('|');
  if (!anyOf) return type;
  return anyOf.some((option: any) => option.type === 'array') ? 'any' : anyOf.map(typeOf).join('|');
}

export function rangeOf({ minimum, maximum }: any): string {
  return minimum === undefined && maximum === undefined ? '' : ` ${minimum ?? ''}..${maximum ?? ''}`;
}

/** What in a tool's input schema some client is known to reject or to misread. */
export function portabilityFaults(schema: any, path = 'input'): string[] {
  const banned = ['$schema', '$ref', '$defs', 'definitions', ...(path === 'input' ? ['anyOf', 'oneOf', 'allOf'] : [])];
  const options = schema.anyOf ?? schema.oneOf ?? [];
  const faults = [
    ...banned.filter((keyword) => keyword in schema).map((keyword) => `uses ${keyword}`),
    schema.anyOf && Object.keys(schema).length > 1 && path !== 'input' && 'has anyOf beside another key',
    Array.isArray(schema.type) && 'has a list of types',
    !schema.type && options.length === 0 && 'has no type',
    schema.type === 'array' && !schema.items && 'has no items',
    schema.required?.some((name: string) => !schema.properties?.[name]) && 'requires what it does not describe',
  ];
  const children: [string, any][] = [
    ...Object.entries(schema.properties ?? {}).map(([name, child]): [string, any] => [`${path}.${name}`, child]),
    ...options.map((option: any) => [`${path}|`, option]),
    ...(schema.items ? [[`${path}[]`, schema.items]] : []),
  ];
  return [
    ...faults.filter(Boolean).map((fault) => `${path} ${fault}`),
    ...children.flatMap(([childPath, child]) => portabilityFaults(child, childPath)),
  ];
}
