import type { Catalog } from '../catalog/catalog.js';
import { patternMatcher } from '../common/ids.js';

const ID_START = String.raw`(?:[\w-]{1,50}\.\d{1,4}|system|enum|script)\.`;
const BEGINNING = new RegExp(`^${ID_START}.`);
const BARE = new RegExp(String.raw`(?<![\w.-])${ID_START}`, 'g');
const QUOTED = new RegExp(String.raw`(['"\x60])(${ID_START}[^'"\x60\n]{1,500})\1`, 'g');
// In a view an id is a whole attribute, or stands in a binding such as {a:hue.0.x.level;a*2} or, quoted, in HTML.
const IN_VIEW = new RegExp(String.raw`${BARE.source}[^;{}"'\x60<>,\n]{1,500}`, 'g');
export const BINDING_FIELD = /\.(?:val|ts|lc|ack)$/;
export const ID_END = /[^\p{L}\p{N}_]|$/gu;
export const LONGEST_ID = 250;

export function isLikeAnId(text: string): boolean {
  return BEGINNING.test(text);
}

/** Those in comments too. A template's gaps become wildcards. */
export function quotedIds(source: string): string[] {
  return [...new Set(Array.from(source.matchAll(QUOTED), ([, , id]) => id!.replace(/\$\{[^}]*\}?/g, '*')))];
}

/** Whether a quoted text could lead to one of the ids when its script runs: as a pattern or as a prefix. */
export function couldReach(text: string, ids: readonly string[]): boolean {
  return ids.some(patternMatcher(text.includes('*') ? text : `${text.replace(/\.$/, '')}.*`));
}

/** The existing ids that occur in a text. Ids may hold spaces and punctuation, so every possible end is tried. */
export function* idsIn(catalog: Catalog, text: string): Generator<string> {
  for (const { index } of text.matchAll(BARE)) {
    const rest = text.slice(index, index + LONGEST_ID).split(/["'`\n]/, 1)[0]!;
    for (const { index: end } of rest.matchAll(ID_END)) if (catalog.get(rest.slice(0, end))) yield rest.slice(0, end);
  }
}

/** The ids in any part of a vis view, whether or not they exist. */
export function idsInView(catalog: Catalog, part: unknown): string[] {
  const found: string[] = [];
  const pending = [part];
  for (const value of pending) {
    if (typeof value === 'object' && value !== null) for (const child of Object.values(value)) pending.push(child);
    else if (typeof value === 'string') for (const [id] of value.matchAll(IN_VIEW)) found.push(id.trim());
  }
  return found.map((id) => (catalog.get(id) ? id : id.replace(BINDING_FIELD, '')));
}
