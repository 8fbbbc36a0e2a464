import { isDeepStrictEqual } from 'node:util';
import { restoreSecrets } from '../access/restore-secrets.js';
import { maskObject } from '../access/secrets.js';
import { STICKY_KEYS } from '../catalog/entry.js';
import { malformed } from '../common/failure.js';
import { commonOf, isRecord, type JsonRecord, mapValues, textsOf } from '../common/json.js';
import { quote } from '../common/text.js';
import { checkNewType, checkShape } from './object-shape.js';

const SET_BY_IOBROKER = new Set(['from', 'ts', 'user', 'enums']);
const EDITABLE = new Set(['type', 'common', 'native', 'acl']);

function partOf(object: JsonRecord, key: string): JsonRecord {
  const part = object[key] ?? {};
  if (!isRecord(part)) throw malformed(`${key} must be an object, but is ${quote(part)}.`);
  return part;
}

function mergePart(stored: unknown, edit: JsonRecord, sticky: Set<string> = new Set()): JsonRecord {
  const base = isRecord(stored) ? stored : {};
  const removes = (key: string): boolean =>
    edit[key] === null && base[key] !== null && !(sticky.has(key) && key in base);
  return Object.fromEntries(Object.entries({ ...base, ...edit }).filter(([key]) => !removes(key)));
}

function checkTopLevel(stored: JsonRecord, edit: JsonRecord): void {
  for (const [key, value] of Object.entries(edit)) {
    if (EDITABLE.has(key) || SET_BY_IOBROKER.has(key) || isDeepStrictEqual(value, stored[key])) continue;
    throw malformed(
      key === '_id'
        ? `obj._id is ${quote(value)}, but id is ${quote(stored._id)}.`
        : `obj.${key} cannot be set. An object takes type, common, native and acl; name, role and the like go in common.`,
    );
  }
  if (stored.type && edit.type && edit.type !== stored.type)
    throw malformed(`The type of an existing ${quote(stored.type)} cannot change.`);
}

function checkEncrypted(stored: JsonRecord, native: JsonRecord): void {
  const valueAt = (root: unknown, [key = '', ...rest]: string[]): unknown => {
    if (Array.isArray(root)) return root.map((row) => valueAt(row, [key, ...rest]));
    const child = isRecord(root) ? root[key] : undefined;
    return rest.length > 0 ? valueAt(child, rest) : child;
  };
  for (const path of textsOf(stored.encryptedNative)) {
    const known = [valueAt(stored.native, path.split('.'))].flat();
    if ([valueAt(native, path.split('.'))].flat().every((value) => !value || known.includes(value))) continue;
    throw malformed(`native.${path} is stored encrypted; set it on the instance's settings page.`);
  }
}

/** Each given key of `common` and `native` replaces the stored one, null removes it, and masks keep their secrets. */
export function mergeObject(
  id: string,
  before: ioBroker.Object | undefined,
  typed: JsonRecord,
  scrub: (masked: JsonRecord) => JsonRecord = (masked): JsonRecord => masked,
): ioBroker.Object {
  const stored: JsonRecord = { ...before, _id: id };
  const edit = restoreSecrets(typed, stored, scrub(maskObject(stored)), 'obj') as JsonRecord;
  checkTopLevel(stored, edit);
  const editedCommon = partOf(edit, 'common');
  const storedCommon = commonOf(stored);
  const common = mergePart(storedCommon, editedCommon, STICKY_KEYS);
  // The controller merges `custom` by instance, and the index must hold what is stored.
  if (isRecord(storedCommon.custom))
    common.custom = isRecord(common.custom)
      ? { ...storedCommon.custom, ...common.custom }
      : (common.custom ?? mapValues(storedCommon.custom, () => null));
  // An alias that is pointed elsewhere keeps its formulas. Otherwise one that is left out is meant to go.
  if (isRecord(storedCommon.alias) && isRecord(common.alias))
    common.alias = mergePart(
      isDeepStrictEqual(common.alias.id, storedCommon.alias.id) ? {} : storedCommon.alias,
      common.alias,
    );
  const native = mergePart(stored.native, partOf(edit, 'native'));
  const acl = edit.acl ? { acl: mergePart(stored.acl, partOf(edit, 'acl')) } : {};
  const merged = { ...stored, type: stored.type ?? edit.type, common, native, ...acl };
  if (!stored.type) checkNewType(edit.type);
  checkShape(
    merged,
    common,
    Object.keys(editedCommon).filter((key) => !isDeepStrictEqual(editedCommon[key], storedCommon[key])),
  );
  checkEncrypted(stored, native);
  return merged as unknown as ioBroker.Object;
}
