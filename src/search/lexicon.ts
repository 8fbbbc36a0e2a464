import { memoized } from '../common/memoized.js';
import type { Term } from './terms.js';
import { withPhrasesJoined } from './thesaurus.js';

/** The share of a score that depends on how much of a name the query covers: "Bad" before "Bad oben". */
const COVERAGE_SHARE = 0.2;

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

  /** For each term and by the number of each text: how well its best word fits, and that less what it holds besides. */
  fitsOf(terms: Term[]): { word: Float32Array; name: Float32Array }[] {
    const covered = new Uint8Array(this.textOfSpelling.length);
    const hits = terms.map((term) => {
      const best = new Map<number, number>();
      for (const [word, spellings] of this.spellingsByWord) {
        const fit = term(word);
        if (fit > 0) for (const spelling of spellings) if (fit > (best.get(spelling) ?? 0)) best.set(spelling, fit);
      }
      for (const spelling of best.keys()) covered[spelling]!++;
      return best;
    });
    return hits.map((best) => {
      const [word, name] = [new Float32Array(this.numbers.size), new Float32Array(this.numbers.size)];
      best.forEach((fit, spelling) => {
        const text = this.textOfSpelling[spelling]!;
        const uncovered = Math.max(0, 1 - covered[spelling]! / this.wordsInSpelling[spelling]!);
        word[text] = Math.max(word[text]!, fit);
        name[text] = Math.max(name[text]!, fit * (1 - COVERAGE_SHARE * uncovered));
      });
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
