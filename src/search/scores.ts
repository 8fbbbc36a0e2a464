import type { Visibility } from '../catalog/enums.js';
import { type DeviceMarks, PART } from './device-marks.js';
import { NO_ROW, type ObjectIndex } from './object-index.js';
import { SAME_WORD, type Term } from './terms.js';

/** What a word is worth where it is found. */
const WEIGHT = {
  slot: 12,
  name: 10,
  type: 9,
  nameAbove: 8.5,
  room: 8.5,
  role: 6.5,
  key: 6.5,
  function: 6,
  typeAbove: 6,
  keyAbove: 3,
};
/** By `PART`. */
const PROMINENCE = [0, 3, 4, 5];
const GROUP_PROMINENCE = 5;
/** A word counts by its best place. Its other places break ties. */
const TIE_SHARE = 0.05;

type Fits = { word: Float32Array; name: Float32Array };

const ifSameWord = (fit: number): number => (fit >= SAME_WORD ? fit : 0);

/** Scores every row of an index, one term after the other. A row that any term does not fit is out. */
export class Scores {
  private readonly totals: Float32Array;
  private readonly isOwn: Uint8Array;
  /** For the present term: what a row hands down by names, rooms and types, and what by its id. */
  private readonly context: Float32Array;
  private readonly path: Float32Array;

  constructor(
    private readonly index: ObjectIndex,
    private readonly marks: DeviceMarks,
    private readonly visible: Visibility,
    terms: Term[],
  ) {
    this.totals = new Float32Array(index.size);
    this.isOwn = new Uint8Array(index.size);
    this.context = new Float32Array(index.size);
    this.path = new Float32Array(index.size);
    for (const fits of index.lexicon.fitsOf(terms)) this.add(fits);
  }

  /** 0 for no match. A room or a name above it finds a device, and not each of its fifty states. */
  of(row: number): number {
    const part = this.marks.parts[row] ?? PART.none;
    if (this.totals[row]! <= 0 || !(this.isOwn[row] || part >= PART.main)) return 0;
    return this.totals[row]! + (this.index.groups.has(row) ? GROUP_PROMINENCE : PROMINENCE[part]!);
  }

  private add(fits: Fits): void {
    const { totals, isOwn, context, path, visible } = this;
    const { entries, parents, names, keys, roles } = this.index;
    const { owners, parts, slots, devices } = this.marks;
    const { word, name } = fits;
    const groups = this.scoreGroups(name);
    const ofDevices = devices.map((device) => {
      const named = name[device.name]! > 0 && visible(device.namedBy) ? name[device.name]! * WEIGHT.nameAbove : 0;
      return device.groups.reduce((best, row) => Math.max(best, groups.get(row) ?? 0), named);
    });
    for (let row = 0; row < totals.length; row++) {
      const parent = parents[row]!;
      const owner = (owners[row] ?? 0) - 1;
      const typeFit = owner < 0 ? 0 : ifSameWord(word[devices[owner]!.type]!);
      const nameFit = name[names[row]!]!;
      const keyFit = name[keys[row]!]!;
      const pathAbove = parent === NO_ROW ? 0 : path[parent]!;
      const above = Math.max(
        context[row]!,
        parent === NO_ROW ? 0 : context[parent]!,
        owner < 0 ? 0 : ofDevices[owner]!,
        typeFit * (parts[row]! >= PART.main ? WEIGHT.type : WEIGHT.typeAbove),
      );
      const isHolder = nameFit > 0 && entries[row]!.type !== 'state' && visible(entries[row]!);
      context[row] = Math.max(Math.min(above, WEIGHT.nameAbove), isHolder ? nameFit * WEIGHT.nameAbove : 0);
      path[row] = Math.max(pathAbove, keyFit * WEIGHT.keyAbove);
      if (totals[row]! < 0) continue;
      const slot = ifSameWord(word[slots[row] ?? 0]!) * WEIGHT.slot;
      const role = ifSameWord(word[roles[row]!]!) * WEIGHT.role;
      const own = Math.max(slot, nameFit * WEIGHT.name, role, keyFit * WEIGHT.key, pathAbove);
      if (own > 0) isOwn[row] = 1;
      const ties = TIE_SHARE * (slot + nameFit * WEIGHT.name + above + typeFit * WEIGHT.type);
      totals[row] = own + above > 0 ? totals[row]! + Math.max(own, above) + ties : -1;
    }
  }

  /** By the rows of the rooms and functions that fit, or whose floor does. Their members' context starts with it. */
  private scoreGroups(name: Float32Array): Map<number, number> {
    const { entries, parents, names, groups } = this.index;
    const scores = new Map<number, number>();
    const fitOf = (row: number): number => {
      if (!groups.has(row)) return 0;
      const own = name[names[row]!]!;
      return Math.max(own > 0 && this.visible(entries[row]!) ? own : 0, 0.8 * fitOf(parents[row]!));
    };
    this.context.fill(0);
    for (const [row, members] of groups) {
      const [entry, fit] = [entries[row], fitOf(row)];
      if (!entry || fit === 0 || !this.visible(entry)) continue;
      const score = fit * (entry.id.startsWith('enum.rooms.') ? WEIGHT.room : WEIGHT.function);
      scores.set(row, score);
      for (const member of members) this.context[member] = Math.max(this.context[member]!, score);
    }
    return scores;
  }
}
