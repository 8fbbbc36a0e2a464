import { isRecord } from '../../common/json.js';
import type { IdUse } from '../../devices/names/state-names.js';

type Resolver = (typed: string, use: IdUse) => Promise<string>;

async function resolved(
  value: unknown,
  [key, ...rest]: string[],
  resolve: (typed: string) => Promise<string>,
): Promise<unknown> {
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries())
      value[index] = await resolved(item, key === undefined ? [] : [key, ...rest], resolve);
    return value;
  }
  if (key === undefined) return typeof value === 'string' ? resolve(value) : value;
  if (isRecord(value) && value[key] !== undefined) value[key] = await resolved(value[key], rest, resolve);
  return value;
}

/** Replaces the names in a tool's input by ids, at the paths that the tool declares. */
export async function resolveNames(input: object, paths: Record<string, IdUse>, resolver: Resolver): Promise<void> {
  for (const [path, use] of Object.entries(paths))
    await resolved(input, path.split('.'), (typed) => resolver(typed, use));
}
