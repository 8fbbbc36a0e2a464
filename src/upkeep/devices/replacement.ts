import type { Caller } from '../../access/caller.js';
import type { Change, ObjectWrite } from '../../changes/change.js';
import { vanished } from '../../common/failure.js';
import type { Gaps } from '../../common/gaps.js';
import { commonOf, type JsonRecord } from '../../common/json.js';
import type { ObjectsDb } from '../../iobroker/objects-db.js';
import type { Match } from './matchmaker.js';
import type { Pair } from './place.js';

export const DIFFERENCES = ['convert', 'swap'] as const;
export type Differences = (typeof DIFFERENCES)[number];

const AS_IT_IS = ' (its values are not converted: check them)';

export function differenceOf({ differs, switch: own }: Pair): string | undefined {
  const switching =
    own && `switching: a level no longer switches the lamp on or off, which takes ${own.point.entry.id}`;
  return [differs && `${differs.kind}: ${differs.detail}`, switching].filter(Boolean).join('; ') || undefined;
}

/** By the place, such as a script's id, what is said of it. */
class Notes {
  private readonly byPlace = new Map<string, Set<string>>();

  get size(): number {
    return this.byPlace.size;
  }

  add(place: string, text: string): void {
    this.byPlace.set(place, (this.byPlace.get(place) ?? new Set<string>()).add(text));
  }

  has(place: string): boolean {
    return this.byPlace.has(place);
  }

  drop(place: string): void {
    this.byPlace.delete(place);
  }

  toJSON(): Record<string, string[]> {
    return Object.fromEntries([...this.byPlace].map(([place, texts]) => [place, [...texts]]));
  }
}

/** One replacement while it is being planned: what each kind of place asks, and what it notes. */
export class Replacement {
  readonly edits = new Notes();
  /** What still names the old device, and why. */
  readonly left = new Notes();
  readonly notes = new Set<string>();
  /** The pairs that something uses. */
  readonly used = new Set<Pair>();
  /** In the order in which they were first edited. */
  readonly objects = new Map<string, ObjectWrite>();
  readonly others: Change[] = [];

  constructor(
    readonly caller: Caller,
    readonly match: Match,
    readonly differences: Differences | undefined,
    readonly gaps: Gaps,
    private readonly db: ObjectsDb,
  ) {}

  get pairs(): Pair[] {
    return [...this.match.pairs.byId.values()].filter((pair) => pair !== undefined);
  }

  /** The id of the device that takes this one's place. */
  heirOfDevice(id: string): string | undefined {
    const { old, fresh, couples } = this.match;
    const heir = [...couples].find(([device]) => device.id === id)?.[1];
    return heir?.id ?? (id === old.id && !old.state && fresh.devices.length === 1 ? fresh.devices[0]!.id : undefined);
  }

  /** The partner of an id that a place uses. */
  pairAt(place: string, id: string): Pair | undefined {
    const pair = this.match.pairs.byId.get(id);
    if (pair) this.used.add(pair);
    else this.left.add(place, `${id} has no partner.`);
    return pair;
  }

  /** The new id for a place whose values stay as they are. */
  swapAt(place: string, id: string, where: string = ''): string | undefined {
    const branch = this.match.pairs.byId.get(id) ? undefined : this.match.pairs.branchFor(id);
    const pair = branch ? undefined : this.pairAt(place, id);
    const other = branch?.id ?? pair?.is.point.entry.id;
    const difference = branch ? !branch.isAlike && 'It may be laid out otherwise.' : pair && differenceOf(pair);
    if (difference && this.differences !== 'swap') {
      this.left.add(place, `${id} differs from ${other}, and cannot be converted here. ${difference}`);
      return undefined;
    }
    if (other) this.edits.add(place, `${where}${id} → ${other}${difference ? AS_IT_IS : ''}`);
    return other;
  }

  giveUp(place: string, reason: string): void {
    this.edits.drop(place);
    this.left.add(place, reason);
  }

  async stored(id: string): Promise<ioBroker.Object | undefined> {
    return this.objects.get(id)?.after ?? this.db.get(id);
  }

  /** Replaces keys of `common`, or all of `native`. The edits of one object become one write. */
  edit(
    stored: ioBroker.Object,
    { common, native = stored.native }: { common?: JsonRecord; native?: JsonRecord },
    flags: Partial<ObjectWrite> = {},
  ): void {
    const earlier = this.objects.get(stored._id) ?? { kind: 'object', before: stored };
    const after = { ...stored, common: { ...stored.common, ...common }, native } as ioBroker.Object;
    this.objects.set(stored._id, { ...earlier, ...flags, after });
  }

  async editCommon(id: string, edit: (common: JsonRecord) => JsonRecord): Promise<void> {
    const stored = await this.stored(id);
    if (!stored) throw vanished(id);
    this.edit(stored, { common: edit(commonOf(stored)) });
  }
}
