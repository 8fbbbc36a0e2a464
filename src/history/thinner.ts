import { jsonLength } from '../common/json.js';
import { magnitudeOf, type Sample } from './sample.js';

interface Slot {
  low: Sample;
  high: Sample;
  last: Sample;
}

function isBelow(one: Sample, other: Sample): boolean {
  return (magnitudeOf(one.val) ?? NaN) < (magnitudeOf(other.val) ?? NaN);
}

function merge(slot: Slot, later: Slot): void {
  if (isBelow(later.low, slot.low) || magnitudeOf(slot.low.val) === undefined) slot.low = later.low;
  if (isBelow(slot.high, later.high) || magnitudeOf(slot.high.val) === undefined) slot.high = later.high;
  slot.last = later.last;
}

/**
 * Keeps every sample while they fit. After that it keeps the lowest, the highest and the last of each slot of time, and
 * doubles the slots as needed: peaks survive, a switch ends in its true state, and quiet times keep all their samples.
 */
export class Thinner {
  private slots: Slot[] = [];
  private slotMs = 1;
  private first?: Sample;

  constructor(private readonly limit: number) {}

  add(sample: Sample): void {
    this.first ??= sample;
    this.append({ low: sample, high: sample, last: sample });
    while (this.slots.length > this.limit) this.widen();
  }

  samples(characters: number): Sample[] {
    if (!this.first) return [];
    for (;;) {
      // In order of importance, for a limit that not even one slot fits.
      const kept = [...new Set([...this.slots.flatMap(({ high, low, last }) => [high, low, last]), this.first])];
      const fits = kept.length <= this.limit && jsonLength(kept) <= characters;
      if (fits || this.slots.length === 1) return kept.slice(0, this.limit).sort((one, other) => one.ts - other.ts);
      this.widen();
    }
  }

  private append(slot: Slot): void {
    const previous = this.slots.at(-1);
    if (previous && this.indexOf(previous) === this.indexOf(slot)) merge(previous, slot);
    else this.slots.push(slot);
  }

  private indexOf({ last }: Slot): number {
    return Math.floor((last.ts - (this.first?.ts ?? 0)) / this.slotMs);
  }

  private widen(): void {
    const narrow = this.slots;
    this.slots = [];
    this.slotMs *= 2;
    for (const slot of narrow) this.append(slot);
  }
}
