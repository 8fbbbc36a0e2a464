import { fold } from '../common/text.js';
import { isOneTypoAway } from '../common/typos.js';
import { ASIDES, FILLERS, knownWords, synonymsOf, withPhrasesJoined } from './thesaurus.js';

const MAX_WORDS = 12;
const LONGEST_COMPOUND = 40;
// Shorter words occur at the end of others by chance: "tor" in "Ventilator".
const SHORTEST_PART = 4;

/** A match that is at least this good is the word itself, in some form or language. */
export const SAME_WORD = 75;

/** One word of a query. */
export interface Term {
  /** Passes every word of the home that may fit, and is quick. */
  sieve: RegExp;
  /** In percent. */
  fit(word: string): number;
}

function singularsOf(word: string): string[] {
  return [/s$/, /n$/, /e$/, /e[nrs]$/]
    .filter((ending) => word.length > 4 && ending.test(word))
    .map((ending) => word.replace(ending, ''));
}

function fitOfPart(typed: string, word: string): number {
  if (!word.startsWith(typed) && !word.endsWith(typed)) return typed.length < SHORTEST_PART ? 15 : 40;
  return typed.length >= SHORTEST_PART ? 74 : typed.length > 2 ? 60 : 20;
}

function termOf(typed: string, forgivesTypo: boolean, isIdPart: boolean): Term {
  // The 7 of "Bad 7" is in every second serial number.
  if (!isIdPart && /^\d\d?$/.test(typed)) return { sieve: new RegExp(`^0?${typed}$`), fit: () => 100 };
  const forms = singularsOf(typed);
  const corrected = forgivesTypo ? [...knownWords()].filter((word) => isOneTypoAway(typed, word)) : [];
  const synonyms = new Set([typed, ...forms, ...corrected].flatMap(synonymsOf));
  const parts = [...synonyms].filter((word) => word.length >= SHORTEST_PART || word === 'bad').join('|');
  const inCompound = parts ? new RegExp(`^(?:${parts})|(?:${parts})$`) : undefined;
  const fit = (word: string): number => {
    if (word === typed) return 100;
    if (forms.includes(word)) return 90;
    if (forgivesTypo && isOneTypoAway(typed, word)) return 88;
    if (synonyms.has(word)) return 80;
    return Math.max(word.includes(typed) ? fitOfPart(typed, word) : 0, inCompound?.test(word) ? 55 : 0);
  };
  // One typing error leaves the start or the end of a word as it is.
  const middle = (typed.length - 1) >> 1;
  const halves = forgivesTypo && middle > 0 ? [`^${typed.slice(0, middle)}`, `${typed.slice(middle + 1)}$`] : [];
  return { sieve: new RegExp([typed, ...forms, ...synonyms, ...halves].join('|')), fit };
}

/** "Wohnzimmertemperatur" is two words, "Küchenlampe" two with a joint, and "Bad2" a word and a number. */
function partsOf(word: string, isWord: (part: string) => boolean, depth: number = 2): string[] | undefined {
  const [, letters, digits] = /^(\p{L}{2,})(\d+)$/u.exec(word) ?? [];
  if (letters) return [letters, digits!];
  const isKnown = (part: string): boolean => synonymsOf(part).length > 0 || (part.length >= 4 && isWord(part));
  for (let cut = 2; cut <= word.length - 3 && word.length <= LONGEST_COMPOUND; cut++) {
    const [head, tail] = [word.slice(0, cut), word.slice(cut)];
    if (!isKnown(tail) && !singularsOf(tail).some(isKnown)) continue;
    const start = [head, head.replace(/[ns]$/, ''), head.replace(/en$/, '')].find(isKnown);
    const before = start ? [start] : depth > 1 ? partsOf(head, isWord, depth - 1) : undefined;
    if (before) return [...before, tail];
  }
  return undefined;
}

/** The ways to read a query, strictest first. The first that finds anything counts. */
export function* readingsOf(query: string, isWord: (part: string) => boolean): Generator<Term[]> {
  const isId = /^\S+\.\S*$/.test(query.trim());
  const all = [...new Set((isId ? fold(query) : withPhrasesJoined(fold(query))).split(' '))];
  const meaningful = all.filter((word) => isId || !FILLERS.has(word));
  const words = (meaningful.length > 0 ? meaningful : all).slice(0, MAX_WORDS);
  const termsOf = (typed: string[], forgivesTypo: boolean): Term[] =>
    typed.slice(0, MAX_WORDS).map((word) => termOf(word, forgivesTypo, isId || all.length === 1));
  yield termsOf(words, false);
  if (isId) return;
  const split = words.flatMap((word) => partsOf(word, isWord) ?? word);
  if (split.length > words.length) yield termsOf(split, false);
  yield termsOf(words, true);
  if (split.length > words.length) yield termsOf(split, true);
  const essential = split.filter((word) => !ASIDES.has(word));
  if (essential.length > 0 && essential.length < split.length) yield termsOf(essential, false);
}
