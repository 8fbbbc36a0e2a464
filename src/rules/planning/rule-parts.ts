import type { JsonRecord } from '../../common/json.js';
import type { Origin } from '../../rule-engine/program.js';
import { wrong } from '../../timers/times.js';

export const SELECTION = ['target', 'targets', 'room', 'rooms', 'function', 'type', 'types', 'except'] as const;
export const SUBJECT = ['id', 'measure', ...SELECTION] as const;
export const COMPARISONS = ['equals', 'not_equals', 'above', 'below'] as const;

const NOTHING_IF_FALSY = new Set(['ack', 'toggle', 'step', 'hysteresis', 'times', 'remember', 'restore']);

const isBlank = (value: unknown): boolean =>
  value === undefined || (typeof value === 'object' && Object.values(value ?? {}).every(isBlank));

/** Some models fill every field of a schema. An empty text is a value only where nothing else beside `id` gives one. */
export function withoutFiller<T extends object>(item: T): T {
  const given = Object.entries(item).filter(([key, value]) => !isBlank(value) && (value || !NOTHING_IF_FALSY.has(key)));
  const values = given.filter(([key]) =>
    ['value', 'copy', 'step', 'toggle', 'press', 'silent', ...COMPARISONS].includes(key),
  );
  const keepsEmpty = values.length === 1 && given.some(([key]) => key === 'id');
  return Object.fromEntries(given.filter(([, value]) => value !== '' || keepsEmpty)) as T;
}

/** Which of the kinds an item is. Each is named after its leading field and lists the others that it takes. */
export function kindOf<Kind extends string>(
  item: object,
  kinds: Record<Kind, readonly string[]>,
  otherwise?: NoInfer<Kind>,
): Kind {
  const names = Object.keys(kinds) as Kind[];
  const kind = names.find((name) => name in item) ?? otherwise;
  if (!kind) throw wrong(`It needs one of ${names.join(', ')}.`, 'Add the one that is meant.');
  const stray = Object.keys(item).find((key) => key !== kind && !kinds[kind].includes(key));
  if (!stray) return kind;
  const lead = kind in item ? kind : Object.keys(item).find((key) => kinds[kind].includes(key));
  throw wrong(
    lead ? `${stray} does not go with ${lead}.` : `${stray} does not stand alone.`,
    `${lead ?? kind} takes ${kinds[kind].filter((key) => key !== lead).join(', ') || 'nothing else'}. Make a separate item of anything more.`,
  );
}

export function hasAny(item: object, keys: readonly string[]): boolean {
  return keys.some((key) => (item as JsonRecord)[key] !== undefined);
}

export function checkIdAlone(item: { id?: string }): void {
  if (item.id !== undefined && hasAny(item, SELECTION))
    throw wrong('id goes with no target, room or type.', 'Name the state or the devices.');
}

/** For a failure that asks which device is meant. */
export function candidatesOf(origins: Origin[]): JsonRecord {
  return {
    candidates: origins.slice(0, 20).map(({ device, name, roomName }) => ({ id: device, name, room: roomName })),
  };
}

export function omitting<T extends object>(item: T, keys: readonly string[]): T {
  return Object.fromEntries(Object.entries(item).filter(([key]) => !keys.includes(key))) as T;
}
