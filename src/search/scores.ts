import type { Visibility } from '../catalog/enums.js';
import { type DeviceMarks, PART } from './device-marks.js';
import type { Fits } from './lexicon.js';
import type { ObjectIndex } from './object-index.js';
import { SAME_WORD, type Term } from './terms.js';

/** What a word is worth where it is found. Scores are these times a fit in percent: whole numbers allocate nothing. */
const WEIGHT = {
  slot: 24,
  name: 20,
  type: 18,
  nameAbove: 17,
  room: 17,
  role: 13,
  key: 13,
  function: 12,
  typeAbove: 12,
  keyAbove: 6,
};
/** By `PART`. */
const PROMINENCE = [0, 600, 800, 1000];
const GROUP_PROMINENCE = 1000;
const FLOOR_SHARE = 0.8;
const OUT = -1;

const ifSameWord = (fit: number): number => (fit >= SAME_WORD ? fit : 0);

/** Scores every row of an index, one term after the other. A row that any term does not fit is out. */
export class Scores {
  readonly size: number;
  private readonly totals: Int32Array;
  private readonly isOwn: Uint8Array;
  /** For the present term: what a row hands down by names, rooms and types, and what by its id. */
  private readonly context: Uint16Array;
  private readonly path: Uint16Array;

  constructor(
    private readonly index: ObjectIndex,
    private readonly marks: DeviceMarks,
    private readonly visible: Visibility,
    terms: Term[],
  ) {
    this.size = marks.parts.length;
    this.totals = new Int32Array(this.size);
    this.isOwn = new Uint8Array(this.size);
    this.context = new Uint16Array(this.size);
    this.path = new Uint16Array(this.size);
    for (const fits of index.lexicon.fitsOf(terms)) this.add(fits);
  }

  /** 0 for no match. A room or a name above it finds a device, and not each of its fifty states. */
  of(row: number): number {
    const total = this.totals[row]!;
    if (total <= 0) return 0;
    const part = this.marks.parts[row]!;
    if (!this.isOwn[row] && part < PART.main) return 0;
    return total + (this.index.entries[row]?.type === 'enum' ? GROUP_PROMINENCE : PROMINENCE[part]!);
  }

  private add({ word, name }: Fits): void {
    const { totals, isOwn, context, path, visible } = this;
    const { entries, parents, names, keys, roles, isBranch } = this.index;
    const { owners, parts, slots } = this.marks;
    const [ofDevices, ofTypes] = this.scoreDevices({ word, name });
    for (let row = 1; row < totals.length; row++) {
      if (totals[row] === OUT && !isBranch[row]) continue;
      const parent = parents[row]!;
      const named = name[names[row]!]!;
      const key = name[keys[row]!]!;
      const type = ofTypes[owners[row]!]!;
      const slot = ifSameWord(word[slots[row]!]!) * WEIGHT.slot;
      const role = ifSameWord(word[roles[row]!]!) * WEIGHT.role;
      const own = Math.max(slot, named * WEIGHT.name, role, key * WEIGHT.key, path[parent]!);
      const typed = type * (parts[row]! >= PART.main ? WEIGHT.type : WEIGHT.typeAbove);
      const above = Math.max(context[row]!, context[parent]!, ofDevices[owners[row]!]!, typed);
      if (isBranch[row]) {
        const handedDown = named > 0 && visible(entries[row]!) ? named * WEIGHT.nameAbove : 0;
        context[row] = Math.max(Math.min(above, 100 * WEIGHT.nameAbove), handedDown);
        path[row] = Math.max(path[parent]!, key * WEIGHT.keyAbove);
      }
      if (own > 0) isOwn[row] = 1;
      // A word counts by its best place. Its other places break ties.
      const ties = (slot + named * WEIGHT.name + above + type * WEIGHT.type) >> 4;
      totals[row] = own + above > 0 && totals[row] !== OUT ? totals[row]! + Math.max(own, above) + ties : OUT;
    }
  }

  /** By their places in `owners`: the score of each device's name, rooms and functions, and the fit of its type. */
  private scoreDevices({ word, name }: Fits): [Uint16Array, Uint8Array] {
    const { devices } = this.marks;
    const groups = this.scoreGroups(name);
    const [scores, types] = [new Uint16Array(devices.length + 1), new Uint8Array(devices.length + 1)];
    devices.forEach((device, place) => {
      let best = name[device.name]! > 0 && this.visible(device.namedBy) ? name[device.name]! * WEIGHT.nameAbove : 0;
      for (const row of device.groups) best = Math.max(best, groups.get(row) ?? 0);
      scores[place + 1] = best;
      types[place + 1] = ifSameWord(word[device.type]!);
    });
    return [scores, types];
  }

  /** By the rows of the rooms and functions that fit, or whose floor does. Their members' context starts with it. */
  private scoreGroups(name: Uint8Array): Map<number, number> {
    const { entries, parents, names, groups } = this.index;
    const scores = new Map<number, number>();
    const fitOf = (row: number): number => {
      if (!groups.has(row)) return 0;
      const own = name[names[row]!]!;
      return Math.max(own > 0 && this.visible(entries[row]!) ? own : 0, Math.round(FLOOR_SHARE * fitOf(parents[row]!)));
    };
    this.context.fill(0);
    groups.forEach((members, row) => {
      const [entry, fit] = [entries[row], fitOf(row)];
      if (!entry || fit === 0 || !this.visible(entry)) return;
      const score = fit * (entry.id.startsWith('enum.rooms.') ? WEIGHT.room : WEIGHT.function);
      scores.set(row, score);
      for (const member of members) this.context[member] = Math.max(this.context[member] ?? 0, score);
    });
    return scores;
  }
}
