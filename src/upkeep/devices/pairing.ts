import type { Entry } from '../../catalog/entry.js';
import { isWithin, lastSegment } from '../../common/ids.js';
import { memoized } from '../../common/memoized.js';
import { fold } from '../../common/text.js';
import { UPKEEP_SLOTS } from '../../devices/capabilities/upkeep.js';
import type { Device } from '../../devices/model/device.js';
import { type Link, linksIn, pointsOf, statesIn } from '../../devices/slots/slot.js';
import type { Party } from './parties.js';
import { type Side, type Translation, translationBetween } from './translation.js';

const OPPOSITES: Record<string, string> = { reachable: 'unreachable', unreachable: 'reachable' };
const DIRECTED = ['lock', 'gate', 'position'];
const VAGUE_ROLE = /^(?:state|value|level|indicator|text|button|switch|json|)$/;

export interface Pair extends Translation {
  old: string;
  /** Missing where it has been deleted. */
  was?: Side;
  is: Side;
  capability?: string;
  /** Where the old state both took commands and reported, and the new device reports on a state of its own. */
  reporter?: Entry;
}

/** What pairing needs to know of the home, as far as the caller may. */
export interface Surroundings {
  statesBelow(id: string): Entry[];
  deviceWith(state: Entry): Device | undefined;
  aliasesOf(id: string): Entry[];
  /** The other devices in use. */
  others: readonly Device[];
  samples: ReadonlyMap<string, ioBroker.State>;
}

interface Place extends Side {
  slot?: string;
  isCommand?: boolean;
  device?: Device;
}

function isUnsure({ slot = '', point, device }: Place): boolean {
  return DIRECTED.includes(slot) && (point.isUnsure ?? (slot !== 'position' && device!.polarity !== 'known'));
}

const adapterOf = (id: string): string => id.split('.', 1)[0]!;
const onlyOne = <T>(found: T[]): T | undefined => (found.length === 1 ? found[0] : undefined);

/** Which state of the new device stands for which of the old: by capability, and else by name or role. */
export class Pairing {
  /** The old ids, and the branches whose ids are all old. */
  readonly roots: string[];
  /** The new counterpart of the old id, for the ids below it. */
  private readonly newRoot: string;
  private readonly pairs = new Map<string, Pair | null>();
  private readonly oldStates: Entry[];

  constructor(
    private readonly old: Party,
    private readonly fresh: Party,
    private readonly around: Surroundings,
  ) {
    const taken = new Set(around.others.flatMap(({ slots }) => statesIn(slots)));
    const own = old.device ? [...statesIn(old.device.slots), ...around.statesBelow(old.id)] : [];
    this.oldStates = old.state ? [old.state] : [...new Set(own)].filter((state) => !taken.has(state));
    this.roots = [old.id, ...this.oldStates.map(({ id }) => id).filter((id) => !isWithin(id, old.id))];
    this.newRoot = (fresh.state ?? fresh.device!.main).id.split('.').slice(0, old.id.split('.').length).join('.');
    for (const state of this.oldStates) this.pairs.set(state.id, this.forExisting(state) ?? null);
  }

  /** Of a deleted device, only those that have been asked about. */
  get all(): Pair[] {
    return [...this.pairs.values()].filter((pair) => pair !== null);
  }

  get unpaired(): string[] {
    return [...this.pairs].flatMap(([id, pair]) => (pair ? [] : id));
  }

  get pairsACapability(): boolean {
    return this.all.some(
      ({ capability = '' }) =>
        !UPKEEP_SLOTS.has(capability) &&
        (capability || Object.keys(this.old.device?.slots ?? {}).every((slot) => UPKEEP_SLOTS.has(slot))),
    );
  }

  of(id: string): Pair | undefined {
    const isDeleted = !this.old.device && !this.old.state;
    return (
      (isDeleted && !this.branchFor(id)
        ? memoized(this.pairs, id, () => this.forDeleted(id) ?? null)
        : this.pairs.get(id)) ?? undefined
    );
  }

  /** A script may add the rest of an id as it runs, so a branch is swapped only for one that is laid out alike. */
  branchFor(id: string): string | undefined {
    if (this.fresh.state || adapterOf(id) !== adapterOf(this.newRoot) || !isWithin(id, this.old.id)) return undefined;
    const heirOf = (old: string): string => this.newRoot + old.slice(this.old.id.length);
    const isAlike = ({ id: old }: Entry): boolean =>
      this.pairs.get(old)?.is.point.entry.id === heirOf(old) && !this.pairs.get(old)!.differs;
    const below = this.oldStates.filter((state) => isWithin(state.id, id) && this.placeOf(state).slot);
    return this.around.statesBelow(heirOf(id)).length > 0 && below.every(isAlike) ? heirOf(id) : undefined;
  }

  /** The id that a state of the new device would have had on the old, if both are one adapter's. */
  twinOf(id: string): string | undefined {
    const old = this.old.id + id.slice(this.newRoot.length);
    return isWithin(id, this.newRoot) && this.isTwin(old, id) ? old : undefined;
  }

  /** How the device that it belongs to reads a state. */
  placeOf(entry: Entry, device: Device | undefined = this.around.deviceWith(entry)): Place {
    const sample = this.around.samples.get(entry.id)?.val;
    for (const [slot, link] of linksIn(device?.slots ?? {})) {
      const point = pointsOf(link).find((one) => one.entry.id === entry.id);
      if (point) return { slot, link, point, sample, device, isCommand: point === link.command };
    }
    return { point: { entry }, sample };
  }

  private forExisting(state: Entry): Pair | undefined {
    const was = this.placeOf(state, this.old.device ?? this.around.deviceWith(state));
    const is = this.old.state && this.fresh.state ? this.placeOf(this.fresh.state) : this.counterpartOf(was);
    if (!is || (this.fresh.state && is.point.entry.id !== this.fresh.id)) return undefined;
    const isOpposite = was.slot !== undefined && OPPOSITES[was.slot] === is.slot;
    const sides: [Side, Side] =
      was.slot === is.slot || isOpposite ? [was, { ...is, isOpposite }] : [{ point: was.point }, { point: is.point }];
    const status = was.isCommand && !was.link!.status && is.isCommand ? is.link!.status : undefined;
    const isAlike = status && !translationBetween(is, { ...is, point: status }).differs;
    const translation = this.doubtAbout(was, is) ?? translationBetween(...sides);
    return {
      old: state.id,
      was,
      is,
      capability: was.slot,
      reporter: isAlike ? status.entry : undefined,
      ...translation,
    };
  }

  private counterpartOf(was: Place): Place | undefined {
    const { entry } = was.point;
    const device = this.fresh.device ?? this.around.deviceWith(this.fresh.state!);
    const isFurther = was.link?.further?.includes(was.point);
    const bySlot = was.slot && !isFurther ? this.inSlot(device, was.slot, was.isCommand) : undefined;
    if (bySlot || !this.fresh.device) return bySlot;
    const free = this.around.statesBelow(this.fresh.id).filter((state) => isFurther || !this.placeOf(state).slot);
    const rules: ((state: Entry) => boolean)[] = [
      ({ id }): boolean =>
        adapterOf(id) === adapterOf(entry.id) && id === this.newRoot + entry.id.slice(this.old.id.length),
      ({ id, role }): boolean => role === entry.role && fold(lastSegment(id)) === fold(lastSegment(entry.id)),
      ({ role, writable }): boolean =>
        role === entry.role &&
        !writable &&
        !entry.writable &&
        !VAGUE_ROLE.test(role) &&
        this.oldStates.filter((one) => one.role === role).length === 1,
    ];
    const found = rules.map((rule) => onlyOne(free.filter(rule))).find(Boolean);
    return found && this.placeOf(found);
  }

  private inSlot(device: Device | undefined, name: string, isCommand: boolean = false): Place | undefined {
    const slot = [name, OPPOSITES[name] ?? ''].find((one) => device?.slots[one]);
    const link: Link | undefined = device?.slots[slot ?? ''];
    const point = isCommand ? link?.command : (link?.status ?? link?.command);
    return (
      point && {
        slot,
        link,
        point,
        device,
        isCommand: point === link!.command,
        sample: this.around.samples.get(point.entry.id)?.val,
      }
    );
  }

  /** Two of one adapter's states with the same name count alike, unless people or a maker's numbers name them. */
  private isTwin(old: string, fresh: string): boolean {
    return (
      adapterOf(old) === adapterOf(fresh) &&
      lastSegment(old) === lastSegment(fresh) &&
      !/^(?:0_userdata|javascript|mqtt|openknx)\.|\.\d+$/.test(old)
    );
  }

  private doubtAbout(was: Place, is: Place): Translation | undefined {
    const [old, fresh] = [was.point.entry, is.point.entry];
    if (old.writable && !fresh.writable && (was.isCommand ?? true))
      return { differs: { kind: 'type', detail: 'The new state takes no commands.' } };
    return [was, is].some(isUnsure)
      ? {
          differs: {
            kind: 'unknown',
            detail: 'It is not certain which value locks or opens. The owner can say so on the console.',
          },
        }
      : undefined;
  }

  private forDeleted(id: string): Pair | undefined {
    const states = this.fresh.state ? [] : this.around.statesBelow(this.newRoot);
    const twin = states.find(
      (state) => state.id === this.newRoot + id.slice(this.old.id.length) && this.isTwin(id, state.id),
    );
    const direct = id === this.old.id ? this.fresh.state : undefined;
    const is = (direct ?? twin) ? this.placeOf((direct ?? twin)!) : this.guessFor(id);
    if (!is) return undefined;
    const differs = {
      kind: 'unknown',
      detail: 'The old state is gone, and with it its unit, scale and polarity.',
    } as const;
    return {
      old: id,
      is,
      capability: is.slot,
      differs: this.isTwin(id, is.point.entry.id) && !isUnsure(is) ? undefined : differs,
    };
  }

  /** By what an alias has taken it for, or else by its name. */
  private guessFor(id: string): Place | undefined {
    const { device } = this.fresh;
    const byAlias = this.around.aliasesOf(id).flatMap((alias) => {
      const { slot, isCommand } = this.placeOf(alias);
      return (slot && this.inSlot(device, slot, isCommand && alias.alias!.writeId === id)) || [];
    });
    const key = fold(lastSegment(id));
    const states = device ? [...new Set([...statesIn(device.slots), ...this.around.statesBelow(device.id)])] : [];
    const named = onlyOne(states.filter((state) => fold(lastSegment(state.id)) === key));
    return byAlias[0] ?? (named ? this.placeOf(named, device) : this.inSlot(device, key.split(' ').at(-1)!));
  }
}
