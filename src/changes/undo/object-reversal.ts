import { isDeepStrictEqual } from 'node:util';
import { isRecord, type JsonRecord, mapValues, textsOf } from '../../common/json.js';
import { STICKY_KEYS } from '../../objects/merge-object.js';
import type { MembershipStep } from './step.js';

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
    object && withoutNulls({ type: object.type, common: object.common, native: object.native, acl: object.acl });
  return isDeepStrictEqual(essence(a), essence(b));
}

/** The controller carries some keys over from the stored object unless they are written as null. */
export function replacing(present: ioBroker.Object | undefined, wanted: ioBroker.Object): ioBroker.Object {
  const [now, common] = [(present?.common ?? {}) as JsonRecord, { ...wanted.common } as JsonRecord];
  for (const key of STICKY_KEYS) {
    if (key === 'custom' && isRecord(now.custom))
      common.custom = { ...mapValues(now.custom, () => null), ...(isRecord(common.custom) && common.custom) };
    else if (key in now) common[key] ??= null;
  }
  return { ...wanted, common } as ioBroker.Object;
}

/** The enum with its lost members back in their places. */
export function withMembersBack(group: ioBroker.Object, steps: MembershipStep[]): ioBroker.Object {
  const members = textsOf((group.common as JsonRecord).members);
  const lost = steps.flatMap(({ before }) => before ?? []).sort((a, b) => a.index - b.index);
  for (const { member, index } of lost) if (!members.includes(member)) members.splice(index, 0, member);
  return { ...group, common: { ...group.common, members } } as ioBroker.Object;
}
