import type { Catalog } from './catalog.js';

const ID_START = /(?<![\w.-])(?:[\w-]{1,50}\.\d{1,4}|system|enum|script)\./g;
const ID_END = /[^\p{L}\p{N}_]|$/gu;
const LONGEST_ID = 250;

/** The existing ids that occur in a text. Ids may hold spaces and punctuation, so every possible end is tried. */
export function* idsIn(catalog: Catalog, text: string): Generator<string> {
  for (const { index } of text.matchAll(ID_START)) {
    const rest = text.slice(index, index + LONGEST_ID).split(/["'`\n]/, 1)[0]!;
    for (const { index: end } of rest.matchAll(ID_END)) if (catalog.get(rest.slice(0, end))) yield rest.slice(0, end);
  }
}
