import { isRecord, jsonOrUndefined, type JsonRecord } from '../common/json.js';
import { abbreviate } from '../common/text.js';

// A label is stored and is a field of results, so its form stays. Pages read it back to say it in their language.

/** Leaves room for what is to be done, however many devices there are. */
const NAMES_CHARACTERS = 150;
const BACK = ': back to how it was';

const listOf = (names: string[]): string => abbreviate(names.join(', '), NAMES_CHARACTERS);

export function commandLabel(names: string[], set: object, span?: string): string {
  return `${listOf(names)}: ${JSON.stringify(set)}${span ? ` for ${span}` : ''}`;
}

export const returnLabel = (names: string[]): string => listOf(names) + BACK;

/** Of a scene's timer, only `names` is set. */
export function readLabel(label: string): { names: string; set?: JsonRecord; span?: string; returns?: true } {
  if (label.endsWith(BACK)) return { names: label.slice(0, -BACK.length), returns: true };
  const [, names, json = '', span] = /^(.*): (\{".*\})(?: for (.+))?$/s.exec(label) ?? [];
  const set = jsonOrUndefined(json);
  return isRecord(set) ? { names: names!, set, span } : { names: label };
}
