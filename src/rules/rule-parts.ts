import { isDeepStrictEqual } from 'node:util';
import { asFailure } from '../common/failure.js';
import { wrong } from './rule-times.js';

/** Some models fill every field of a schema. An empty text is a value only where nothing else beside `id` gives one. */
function withoutFiller<T extends object>(item: T): T {
  const given = Object.entries(item).filter(
    ([key, value]) => value !== undefined && !(key === 'ack' && !value) && !isDeepStrictEqual(value, []),
  );
  const values = given.filter(([key]) => ['value', 'equals', 'not_equals', 'above', 'below'].includes(key));
  const keepsEmpty = values.length === 1 && given.some(([key]) => key === 'id');
  return Object.fromEntries(given.filter(([, value]) => value !== '' || keepsEmpty)) as T;
}

/** Plans each item of a list without its empty fields, and names the item in a failure. */
export async function planEach<T extends object, R>(
  list: string,
  items: T[],
  plan: (item: T) => R | Promise<R>,
): Promise<R[]> {
  const planned: R[] = [];
  for (const [index, item] of items.entries()) {
    try {
      planned.push(await plan(withoutFiller(item)));
    } catch (error) {
      const failure = asFailure(error);
      throw failure.with({}, `${list}.${index}: ${failure.message}`);
    }
  }
  return planned;
}

/** Which of the kinds an item is. Each is named after its leading field and lists the others that it takes. */
export function kindOf<Kind extends string>(item: object, kinds: Record<Kind, string[]>): Kind {
  const names = Object.keys(kinds) as Kind[];
  const kind = names.find((name) => name in item);
  if (!kind) throw wrong(`It needs one of ${names.join(', ')}.`, 'Add the one that is meant.');
  const stray = Object.keys(item).find((key) => key !== kind && !kinds[kind].includes(key));
  if (!stray) return kind;
  throw wrong(
    `${stray} does not go with ${kind}.`,
    `${kind} takes ${kinds[kind].join(', ') || 'nothing else'}. Make a separate item of anything more.`,
  );
}
