import { isDeepStrictEqual } from 'node:util';
import { maskObject } from '../../access/secrets.js';
import { STICKY_KEYS } from '../../catalog/entry.js';
import { commonOf, isRecord, type JsonRecord, mapValues, textOf, textsOf } from '../../common/json.js';
import { headOfRule } from '../../references/rule-references.js';
import type { MembershipStep, ObjectStep } from '../step.js';
import { short } from './kind.js';

const KEYS_SHOWN = 12;
// The script engine stores these by itself, after each change of a TypeScript or a global script.
const COMPILED = { compiled: null, declarations: null, sourceHash: null };

function withoutNulls(value: unknown): unknown {
  if (!isRecord(value)) return value;
  const kept = Object.entries(mapValues(value, withoutNulls)).filter(
    ([, child]) => child !== null && child !== undefined && !isDeepStrictEqual(child, {}),
  );
  return Object.fromEntries(kept);
}

/** Whoever stores an object stamps it, and the controller drops what is written as null. Neither is a change. */
export function isSameObject(a: ioBroker.Object | null, b: ioBroker.Object | null): boolean {
  const essence = (object: ioBroker.Object | null): unknown =>
    object &&
    withoutNulls({
      type: object.type,
      common: { ...object.common, ...(object.type === 'script' && COMPILED) },
      native: object.native,
      acl: object.acl,
    });
  return isDeepStrictEqual(essence(a), essence(b));
}

/** The controller carries some keys over from the stored object unless they are written as null. */
export function replacing(present: ioBroker.Object | undefined, wanted: ioBroker.Object): ioBroker.Object {
  const [now, common] = [commonOf(present), { ...wanted.common } as JsonRecord];
  for (const key of STICKY_KEYS) {
    if (key === 'custom' && isRecord(now.custom))
      common.custom = { ...mapValues(now.custom, () => null), ...(isRecord(common.custom) && common.custom) };
    else if (key in now) common[key] ??= null;
  }
  return { ...wanted, common } as ioBroker.Object;
}

/** The enum with its lost members back in their places. */
export function withMembersBack(group: ioBroker.Object, steps: MembershipStep[]): ioBroker.Object {
  const members = textsOf(commonOf(group).members);
  const lost = steps.flatMap(({ before }) => before ?? []).sort((a, b) => a.index - b.index);
  for (const { member, index } of lost) if (!members.includes(member)) members.splice(index, 0, member);
  return { ...group, common: { ...group.common, members } } as ioBroker.Object;
}

function fieldsOf(object: object | null): JsonRecord {
  const { type, common, native, acl } = (object ?? {}) as JsonRecord;
  const nested = (part: string, fields: unknown): [string, unknown][] =>
    Object.entries(isRecord(fields) ? fields : {}).map(([key, value]) => [`${part}.${key}`, value]);
  return Object.fromEntries([['type', type], ...nested('common', common), ...nested('native', native), ['acl', acl]]);
}

/** Only the fields that differ. A secret that changed shows as a mask on both sides. */
export function objectSides({ before, after }: ObjectStep): [unknown, unknown] {
  const [was, is] = [fieldsOf(before), fieldsOf(after)];
  const keys = Object.keys({ ...was, ...is })
    .filter((key) => !isDeepStrictEqual(was[key], is[key]) && (key !== 'acl' || (before && after)))
    .slice(0, KEYS_SHOWN);
  const side = (object: object | null): unknown => {
    const masked = object && fieldsOf(maskObject(object));
    const shown = (key: string): unknown =>
      (key === 'common.source' ? headOfRule(textOf(masked![key]))?.join('\n') : undefined) ?? masked![key];
    return masked && Object.fromEntries(keys.map((key) => [key, short(shown(key))]));
  };
  return [side(before), side(after)];
}
