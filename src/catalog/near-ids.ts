import { Injectable } from '@nestjs/common';
import { lastSegment } from '../common/ids.js';
import { fold } from '../common/text.js';
import { bigrams, similarity } from '../common/typos.js';
import { Catalog } from './catalog.js';
import type { Visibility } from './enums.js';

const NEIGHBOURS = 100;
const NEAR_IDS = 5;

@Injectable()
export class NearIds {
  constructor(private readonly catalog: Catalog) {}

  /** Existing ids that a mistyped one may have meant. */
  of(id: string, accepts: Visibility): string[] {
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
}
