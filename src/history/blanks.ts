import type { Range } from '../common/range.js';
import type { Sample } from './sample.js';

// A shorter gap is less than a pixel wide in a chart, so only so many of them are kept.
const SHORTEST_SHARE = 0.001;
const MOST_SHORT_ONES = 200;

export interface Gap extends Range {
  /** What is in force again at its end, where that was logged earlier. */
  resumes?: Sample;
}

/** The times in which no value is known, or that were not asked for. */
export class Blanks {
  readonly gaps: Gap[] = [];
  areAllListed = true;
  private open?: Gap;
  private shortOnes = 0;

  constructor(private readonly range: Range) {}

  extend(from: number, to: number): void {
    this.open = { from: this.open?.from ?? from, to };
  }

  close(held?: Sample): void {
    if (!this.open) return;
    const { from, to } = this.open;
    this.open = undefined;
    const isShort = to - from < (this.range.to - this.range.from) * SHORTEST_SHARE;
    if (isShort && ++this.shortOnes > MOST_SHORT_ONES) this.areAllListed = false;
    else this.gaps.push({ from, to, resumes: held && held.ts < to ? held : undefined });
  }
}
