import type { Entry } from '../../catalog/entry.js';
import { adapterOf, isWithin, lastSegment } from '../../common/ids.js';
import { fold } from '../../common/text.js';
import { heirOf, type Pairs } from './pairing.js';
import { type Party, statesOf } from './parties.js';
import { inSlot, isTwin, isUnsure, onlyOne, type Pair, type Place, placeOf, type Surroundings } from './place.js';

const UNKNOWN = {
  kind: 'unknown',
  detail: 'The old state is gone, and with it its unit, scale and polarity.',
} as const;

/** All that is left of a deleted state: how it is used. */
export interface Trace {
  isWritten: boolean;
  aliases: Entry[];
}

export const rootsOfDeleted = ({ id, aliased = [] }: Party): string[] => [
  id,
  ...aliased.filter((one) => !isWithin(one, id)),
];

/**
 * Where every id in use has its twin on the new device, that is taken for the same model. Otherwise a pair is a guess,
 * by what an alias took the state for or by its name, and differs in an unknown way.
 */
export class DeletedPairing implements Pairs {
  readonly roots: string[];
  readonly byId = new Map<string, Pair | undefined>();
  private readonly newStates: Entry[];

  constructor(
    private readonly old: Party,
    private readonly fresh: Party,
    private readonly traces: ReadonlyMap<string, Trace>,
    private readonly around: Surroundings,
  ) {
    this.roots = rootsOfDeleted(old);
    this.newStates = [...new Set([...statesOf(fresh), ...around.statesBelow(fresh.id)])];
    const ids = [...traces.keys()].filter((id) => !this.branchFor(id));
    const isSameModel = ids.every((id) => this.twinOf(id));
    const guesses = new Map(ids.map((id) => [id, isSameModel ? this.twinOf(id) : this.guessFor(id)]));
    for (const [id, is] of guesses) {
      const isShared = ids.some((other) => other !== id && this.areRivals(id, other, guesses));
      this.byId.set(id, is && (!isShared || old.aliased?.includes(id)) ? this.pairOf(id, is, isSameModel) : undefined);
    }
    // Nothing need name a state for it to have a history.
    for (const state of isSameModel ? statesOf(fresh) : []) {
      const id = fresh.state ? old.id : old.id + state.id.slice(heirOf(old.id, old, fresh).length);
      const is = this.byId.has(id) ? undefined : (this.twinOf(id) ?? (fresh.state && placeOf(around, state)));
      if (is?.point.entry === state) this.byId.set(id, this.pairOf(id, is, isTwin(id, state.id)));
    }
  }

  branchFor(id: string): { id: string; isAlike: boolean } | undefined {
    const heir = heirOf(id, this.old, this.fresh);
    const isBranch =
      !this.fresh.state &&
      adapterOf(id) === adapterOf(heir) &&
      this.newStates.some((state) => isWithin(state.id, heir) && state.id !== heir);
    return isBranch ? { id: heir, isAlike: false } : undefined;
  }

  private pairOf(old: string, is: Place, isAlike: boolean): Pair {
    return { old, is, capability: is.slot, differs: isAlike && !isUnsure(is) ? undefined : UNKNOWN };
  }

  /** Two outputs must not become one. A command and its report may. */
  private areRivals(one: string, other: string, guesses: Map<string, Place | undefined>): boolean {
    const isSameState = guesses.get(one)?.point.entry === guesses.get(other)?.point.entry;
    const [own, rival] = [this.traces.get(one)!, this.traces.get(other)!];
    return (
      isSameState &&
      (own.isWritten === rival.isWritten ||
        lastSegment(one) === lastSegment(other) ||
        own.aliases.length + rival.aliases.length === 0)
    );
  }

  private twinOf(id: string): Place | undefined {
    const heir = this.fresh.state && id === this.old.id ? this.fresh.id : heirOf(id, this.old, this.fresh);
    const twin = this.newStates.find((state) => state.id === heir && isTwin(id, heir));
    return twin && (twin.writable || !this.traces.get(id)?.isWritten) ? placeOf(this.around, twin) : undefined;
  }

  private guessFor(id: string): Place | undefined {
    if (this.fresh.state) return id === this.old.id ? placeOf(this.around, this.fresh.state) : undefined;
    const { isWritten, aliases } = this.traces.get(id)!;
    const key = fold(lastSegment(id));
    const named = this.newStates
      .filter((state) => fold(lastSegment(state.id)) === key)
      .map((state) => placeOf(this.around, state));
    const slots = [
      ...aliases.map((alias) => placeOf(this.around, alias).slot),
      ...named.map(({ slot }) => slot),
      key.split(' ').at(-1),
    ];
    const bySlot = slots.map(
      (slot) =>
        slot && onlyOne(this.fresh.devices.flatMap((device) => inSlot(this.around, device, slot, isWritten) ?? [])),
    );
    return (
      bySlot.find((place) => typeof place === 'object') ??
      onlyOne(named.filter(({ point }) => point.entry.writable || !isWritten))
    );
  }
}
