import { setTimeout as pause } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Catalog } from '../catalog/catalog.js';
import type { Entry } from '../catalog/entry.js';
import type { Visibility } from '../catalog/enums.js';
import { fold } from '../common/text.js';
import { TimeSlicer } from '../common/time-slicer.js';
import type { Candidate } from '../devices/model/alias-devices.js';
import { HomeModel } from '../devices/model/home-model.js';
import { DeviceMarks } from './device-marks.js';
import { ObjectIndex } from './object-index.js';
import { Scores } from './scores.js';
import { readingsOf } from './terms.js';

const ROWS_PER_TURN = 4000;
const DEVICES_WAIT_MS = 500;
const BONUS = { id: 100_000, phrase: 1200, system: -800 };
/** Of two that score alike, the shorter id comes first. */
const ID_LENGTHS = 128;
const NO_DEVICES: readonly Candidate[] = [];

/** The matches, of which only those that are asked for are put in order. */
export interface Found {
  total: number;
  slice(start: number, end: number): Entry[];
}

const byId = (one: Entry, other: Entry): number => (one.id < other.id ? -1 : 1);

const listing = (all: Entry[]): Found => ({ total: all.length, slice: (start, end) => all.slice(start, end) });

function ranked(ranks: Map<number, Entry[]>): Found {
  const tiers = [...ranks].sort(([a], [b]) => b - a).map(([, entries]) => entries);
  return {
    total: tiers.reduce((sum, tier) => sum + tier.length, 0),
    slice(start, end): Entry[] {
      let passed = 0;
      return tiers.flatMap((tier) => {
        const [from, to] = [start - passed, end - passed];
        passed += tier.length;
        return to > 0 && from < tier.length ? tier.sort(byId).slice(Math.max(0, from), to) : [];
      });
    },
  };
}

/** Finds objects by what people call them. The index is built at the first search, and then follows the catalog. */
@Injectable()
export class Search {
  private index?: ObjectIndex;
  private filled?: Promise<unknown>;
  private marks?: DeviceMarks;

  constructor(
    private readonly catalog: Catalog,
    private readonly model: HomeModel,
  ) {
    catalog.changes.subscribe(({ id, after }) => {
      this.index?.put(id, after);
      if (this.index && this.index.replaced > catalog.size) this.index = this.marks = undefined;
    });
  }

  /** The best matches first. An empty query lists all that `accepts` lets through. */
  async find(query: string, accepts: Visibility, visible: Visibility): Promise<Found> {
    const slicer = new TimeSlicer();
    const phrase = fold(query);
    if (!phrase) return listing(/^[\s*]*$/.test(query) ? await this.catalog.filter(accepts) : []);
    const [index, marks] = await this.prepared(slicer);
    const ranks = new Map<number, Entry[]>();
    const name = `|${phrase}|`;
    const isFragment = phrase.includes(' ') && !/\s/.test(query.trim());
    for (const terms of readingsOf(query, (word) => index.lexicon.has(word))) {
      const scores = new Scores(index, marks, visible, terms);
      for (let row = 0; row < scores.size; row++) {
        if (row % ROWS_PER_TURN === 0) await slicer.yieldIfDue();
        const score = scores.of(row);
        const entry = score > 0 ? index.entries[row] : undefined;
        if (!entry || !accepts(entry)) continue;
        const bonus =
          entry.idText === phrase
            ? BONUS.id
            : entry.nameText.includes(name) || (isFragment && entry.idText.includes(phrase))
              ? BONUS.phrase
              : 0;
        const worth = score + bonus + (entry.id.startsWith('system.') ? BONUS.system : 0);
        const rank = worth * ID_LENGTHS - Math.min(entry.id.length, ID_LENGTHS - 1);
        if (!ranks.get(rank)?.push(entry)) ranks.set(rank, [entry]);
      }
      if (ranks.size > 0) break;
    }
    return ranked(ranks);
  }

  private async prepared(slicer: TimeSlicer): Promise<[ObjectIndex, DeviceMarks]> {
    const index = (this.index ??= this.newIndex(slicer));
    const [candidates] = await Promise.all([this.candidates(), this.filled]);
    const known = index === this.index && this.marks?.covers(candidates) ? this.marks : undefined;
    const marks = known ?? (await DeviceMarks.of(index, candidates, slicer));
    if (index === this.index) this.marks = marks;
    return [index, marks];
  }

  private newIndex(slicer: TimeSlicer): ObjectIndex {
    const index = new ObjectIndex();
    this.filled = slicer.map(this.catalog.blocks(), (block) => {
      for (const entry of this.catalog.entriesOf(block)) index.put(entry.id, entry);
    });
    return index;
  }

  /** After a start, a large home takes seconds to work its devices out. A search does without them until then. */
  private candidates(): Promise<readonly Candidate[]> {
    const current = this.model.current();
    return this.model.hasBuilt ? current : Promise.race([current, pause(DEVICES_WAIT_MS, NO_DEVICES, { ref: false })]);
  }
}
