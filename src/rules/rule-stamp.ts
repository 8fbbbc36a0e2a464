import { createHash } from 'node:crypto';
import { isRecord, jsonOrUndefined } from '../common/json.js';
import { RULE_MARK, splitRule } from '../references/rule-references.js';
import type { Program } from '../rule-engine/program.js';
import type { Rule } from './rule.js';

// In format 1 the script is code made for its rule. In format 2 it holds the rule's program as data.
const FORMAT = 2;
const STAMP = /^\/\/ iobroker\.mcp rule (\d+) ([\da-f]{16}) (.*)$/m;

export interface Stamp {
  format: number;
  /** Missing where it was damaged, or is of another format. */
  rule?: Rule;
  isEdited: boolean;
}

/** JSON that stays one inert piece in code, in a comment of either kind, in a template and in a page. */
export function literal(value: unknown): string {
  return JSON.stringify(value).replace(
    /[<>`*\u0085\u2028\u2029]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Editors and file mirrors change line endings, which is no edit. */
function checksum(code: string, json: string): string {
  const text = `${code.replaceAll('\r\n', '\n').trim()}\n${json}`;
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}

export function stamped(code: string, rule: Rule): string {
  const json = literal(rule);
  return `${code}\n${RULE_MARK}${FORMAT} ${checksum(code, json)} ${json}\n`;
}

function isRule(value: unknown): value is Rule {
  if (!isRecord(value) || typeof value.name !== 'string') return false;
  return [value.triggers, value.conditions, value.actions].every((list) => Array.isArray(list) && list.every(isRecord));
}

export function readStamp(source: string): Stamp | undefined {
  const [, format, sum, json] = STAMP.exec(source) ?? [];
  if (json === undefined) return undefined;
  const rule = [1, FORMAT].includes(Number(format)) ? jsonOrUndefined(json) : undefined;
  if (!isRule(rule)) return { format: Number(format), isEdited: true };
  return { format: Number(format), rule, isEdited: checksum(source.replace(STAMP, ''), json) !== sum };
}

/** Only where nobody has edited the script, so that it has the shape that it was given. */
export function programIn(source: string, stamp: Stamp | undefined = readStamp(source)): Program | undefined {
  return stamp?.format === FORMAT && !stamp.isEdited ? (splitRule(source).program as Program | undefined) : undefined;
}
