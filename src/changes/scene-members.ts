import { isRecord, type JsonRecord, textOf } from '../common/json.js';

/** The members of an object that the scenes adapter runs; none for any other object. */
export function sceneMembersOf(object: ioBroker.Object | undefined): JsonRecord[] {
  const members: unknown = object?._id.startsWith('scene.') && isRecord(object.native) ? object.native.members : [];
  return Array.isArray(members) ? members.filter(isRecord) : [];
}

/** The states whose present value a member copies, written `{{id}}`. */
export function copiedIdsOf(member: JsonRecord): string[] {
  return [member.setIfTrue, member.setIfFalse].flatMap((value) => /^\s*{{([^}]*)}}\s*$/.exec(textOf(value))?.[1] ?? []);
}
