import { Injectable } from '@nestjs/common';
import { lastSegment, lineage } from '../common/ids.js';
import { fold, wordsOf } from '../common/text.js';
import { TimeSlicer } from '../common/time-slicer.js';
import { bigrams, similarity } from '../common/typos.js';
import { Catalog } from './catalog.js';
import type { Entry } from './entry.js';
import { Enums, type Visibility } from './enums.js';
import type { Block } from './sorted-ids.js';
import { Trigrams } from './trigrams.js';

const MAX_WORDS = 12;
const NEIGHBOURS = 100;
const NEAR_IDS = 5;

function wordScore(entry: Entry, word: string): number {
  if (entry.nameText.includes(word)) {
    const names = entry.nameText.replaceAll('|', ' ');
    return names.includes(` ${word} `) ? 30 : names.includes(` ${word}`) ? 20 : 12;
  }
  if (!entry.idText.includes(word)) return 0;
  return ` ${entry.idText}`.endsWith(` ${word}`) ? 16 : 6;
}

@Injectable()
export class Search {
  private readonly trigrams = new WeakMap<Block, Trigrams>();

  constructor(
    private readonly catalog: Catalog,
    private readonly enums: Enums,
  ) {}

  /**
   * The best matches first. Each word must occur in the id, in a name, or in the name of the object's device,
   * channel or room; at least one must be the object's own.
   */
  async find(query: string, accepts: Visibility, visible: Visibility): Promise<Entry[]> {
    const words = wordsOf(query).slice(0, MAX_WORDS);
    if (words.length === 0 && !/^[\s*]*$/.test(query)) return [];
    const phrase = fold(query);
    const slicer = new TimeSlicer();
    // Entries come in the order of their ids, so only the ranks need sorting, also when a query fits everything.
    const ranks = new Map<number, Entry[]>();
    for (const block of this.catalog.blocks()) {
      await slicer.yieldIfDue();
      for (const entry of this.mentioning(block, words)) {
        const rank = accepts(entry) ? this.rank(entry, words, phrase, visible) : 0;
        if (rank > 0 && !ranks.get(rank)?.push(entry)) ranks.set(rank, [entry]);
      }
    }
    const best = [...ranks].sort(([a], [b]) => b - a).map(([, entries]) => entries);
    // Unlike `flat`, this copies each list whole.
    return ([] as Entry[]).concat(...best);
  }

  /** Existing ids that a mistyped one may have meant. */
  near(id: string, accepts: Visibility): string[] {
    const wanted = bigrams(fold(id));
    const leaf = fold(lastSegment(id));
    const candidates = new Set([
      ...this.catalog.around(id, NEIGHBOURS),
      ...this.catalog.around(id.toLowerCase(), NEIGHBOURS),
    ]);
    for (const entry of this.catalog.all()) {
      if (candidates.size >= 10 * NEIGHBOURS) break;
      if (leaf && entry.idText.endsWith(leaf)) candidates.add(entry);
    }
    return [...candidates]
      .filter(accepts)
      .map((entry) => ({ id: entry.id, score: similarity(wanted, bigrams(entry.idText)) }))
      .filter(({ score }) => score >= 0.5)
      .sort((a, b) => b.score - a.score)
      .slice(0, NEAR_IDS)
      .map((candidate) => candidate.id);
  }

  private mentioning(block: Block, words: string[]): Entry[] {
    if (words.length === 0) return this.catalog.entriesOf(block);
    const trigrams = this.trigramsOf(block);
    if (!words.some((word) => trigrams.mayContain(word))) return [];
    return this.catalog
      .entriesOf(block)
      .filter(({ idText, nameText }) => words.some((word) => idText.includes(word) || nameText.includes(word)));
  }

  private trigramsOf(block: Block): Trigrams {
    let trigrams = this.trigrams.get(block);
    if (!trigrams) {
      trigrams = new Trigrams(this.catalog.entriesOf(block).flatMap(({ idText, nameText }) => [idText, nameText]));
      this.trigrams.set(block, trigrams);
    }
    return trigrams;
  }

  /** Of two that score alike, the shorter id comes first. */
  private rank(entry: Entry, words: string[], phrase: string, visible: Visibility): number {
    if (words.length === 0) return 1;
    const score = this.score(entry, words, phrase, visible);
    return score > 0 ? score + 1 / (1 + entry.id.length) : 0;
  }

  private score(entry: Entry, words: string[], phrase: string, visible: Visibility): number {
    let score = entry.idText === phrase ? 1000 : entry.nameText.includes(`|${phrase}|`) ? 500 : 0;
    let context: string | undefined;
    for (const word of words) {
      const own = wordScore(entry, word);
      if (own === 0 && !(context ??= this.contextOf(entry, visible)).includes(word)) return 0;
      score += own || 4;
    }
    return entry.id.startsWith('system.') ? score - 3 : score;
  }

  private contextOf(entry: Entry, visible: Visibility): string {
    const ancestors = lineage(entry.id).flatMap((id) => this.catalog.get(id) ?? []);
    return [...ancestors, ...this.enums.nearest(entry.id, 'rooms')]
      .filter(visible)
      .map(({ nameText }) => nameText)
      .join('');
  }
}
