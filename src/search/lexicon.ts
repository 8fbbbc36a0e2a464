import { memoized } from '../common/memoized.js';
import type { Term } from './terms.js';
import { withPhrasesJoined } from './thesaurus.js';

/** The share of a score that depends on how much of a name the query covers: "Bad" before "Bad oben". */
const COVERAGE_SHARE = 0.2;

/** By the number of each text, in percent: how well its best word fits, and that less what the text holds besides. */
export interface Fits {
  word: Uint8Array;
  name: Uint8Array;
}

function wordsIn(spelling: string): Set<string> {
  const words = `${spelling} ${withPhrasesJoined(spelling)}`.split(' ');
  const numbered = words.flatMap((word) => /^(\p{L}{2,})(\d{1,3})$/u.exec(word)?.slice(1) ?? []);
  return new Set([...words, ...numbered].filter(Boolean));
}

/**
 * The distinct texts of a home, by their words. Most objects share their name, role and key with many others, so a
 * query is compared with some thousand words, however many objects there are.
 */
export class Lexicon {
  private readonly numbers = new Map<string, number>([['', 0]]);
  private readonly spellingsByWord = new Map<string, number[]>();
  private readonly textOfSpelling: number[] = [];
  private readonly wordsInSpelling: number[] = [];

  /** The text is folded, with a bar between its spellings. `read` folds one that is not, if it is new. */
  numberOf(text: string, read: (text: string) => string = (same) => same): number {
    return memoized(this.numbers, text, () => {
      for (const spelling of read(text).split('|').filter(Boolean)) this.addSpelling(spelling, this.numbers.size);
      return this.numbers.size;
    });
  }

  has(word: string): boolean {
    return this.spellingsByWord.has(word);
  }

  fitsOf(terms: Term[]): Fits[] {
    const covered = new Uint8Array(this.textOfSpelling.length);
    const hits = terms.map((term) => {
      const best = new Uint8Array(covered.length);
      this.spellingsByWord.forEach((spellings, word) => {
        const fit = term.sieve.test(word) ? term.fit(word) : 0;
        if (fit === 0) return;
        for (const spelling of spellings) {
          if (best[spelling] === 0) covered[spelling]!++;
          best[spelling] = Math.max(best[spelling]!, fit);
        }
      });
      return best;
    });
    return hits.map((best) => {
      const [word, name] = [new Uint8Array(this.numbers.size), new Uint8Array(this.numbers.size)];
      for (let spelling = 0; spelling < best.length; spelling++) {
        const fit = best[spelling]!;
        if (fit === 0) continue;
        const text = this.textOfSpelling[spelling]!;
        const uncovered = Math.max(0, 1 - covered[spelling]! / this.wordsInSpelling[spelling]!);
        word[text] = Math.max(word[text]!, fit);
        name[text] = Math.max(name[text]!, fit * (1 - COVERAGE_SHARE * uncovered));
      }
      return { word, name };
    });
  }

  private addSpelling(spelling: string, text: number): void {
    const number = this.textOfSpelling.push(text) - 1;
    this.wordsInSpelling.push(withPhrasesJoined(spelling).split(' ').length);
    for (const word of wordsIn(spelling))
      if (!this.spellingsByWord.get(word)?.push(number)) this.spellingsByWord.set(word, [number]);
  }
}
