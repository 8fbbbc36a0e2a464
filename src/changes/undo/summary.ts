import { isDeepStrictEqual } from 'node:util';
import { maskObject, maskText, maskValue } from '../../access/secrets.js';
import type { Entry } from '../../catalog/entry.js';
import { isRecord, jsonLength, type JsonRecord } from '../../common/json.js';
import { abbreviate } from '../../common/text.js';
import { localTime } from '../../common/time.js';
import type { ChangeSummary } from '../../journal/action-record.js';
import type { FileImage, ObjectStep, Step } from './step.js';

const VALUE_CHARACTERS = 300;
const KEYS_SHOWN = 12;

function short(value: unknown): unknown {
  if (typeof value === 'string') return abbreviate(maskText(value), VALUE_CHARACTERS);
  return jsonLength(value) > VALUE_CHARACTERS ? abbreviate(JSON.stringify(value), VALUE_CHARACTERS) : value;
}

function fieldsOf(object: object | null): JsonRecord {
  const { type, common, native, acl } = (object ?? {}) as JsonRecord;
  const nested = (part: string, fields: unknown): [string, unknown][] =>
    Object.entries(isRecord(fields) ? fields : {}).map(([key, value]) => [`${part}.${key}`, value]);
  return Object.fromEntries([['type', type], ...nested('common', common), ...nested('native', native), ['acl', acl]]);
}

/** Only the fields that differ. A secret that changed shows as a mask on both sides. */
function objectSides({ before, after }: ObjectStep): [unknown, unknown] {
  const [was, is] = [fieldsOf(before), fieldsOf(after)];
  const keys = Object.keys({ ...was, ...is })
    .filter((key) => !isDeepStrictEqual(was[key], is[key]) && (key !== 'acl' || (before && after)))
    .slice(0, KEYS_SHOWN);
  const side = (object: object | null): unknown => {
    const masked = object && fieldsOf(maskObject(object));
    return masked && Object.fromEntries(keys.map((key) => [key, short(masked[key])]));
  };
  return [side(before), side(after)];
}

function sidesOf(step: Step, entry: Entry | undefined): [unknown, unknown] {
  const each = <T>(show: (image: T) => unknown, before: T | null, after: T | null): [unknown, unknown] => [
    before === null ? null : show(before),
    after === null ? null : show(after),
  ];
  switch (step.kind) {
    case 'state':
      return each(({ val }) => short(entry ? maskValue(entry, val) : val), step.before, step.after);
    case 'object':
      return objectSides(step);
    case 'membership':
      return each(({ member }) => member, step.before, step.after);
    case 'file':
      return each((image: FileImage) => (image === 'folder' ? image : `${image.size} bytes`), step.before, step.after);
    case 'timer':
      return each(({ label, at }) => `${label} at ${localTime(at)}`, step.before, step.after);
    case 'event':
      return [undefined, short(step.after)];
  }
}

export function summarize(step: Step, entry: Entry | undefined): ChangeSummary {
  const [before, after] = sidesOf(step, entry);
  return { kind: step.kind, target: step.id, before, after };
}
