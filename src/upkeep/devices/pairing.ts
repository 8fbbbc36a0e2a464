import type { Entry } from '../../catalog/entry.js';
import { adapterOf, isWithin, lastSegment } from '../../common/ids.js';
import { fold } from '../../common/text.js';
import type { Device } from '../../devices/model/device.js';
import { statesIn } from '../../devices/slots/slot.js';
import { type Party, statesOf } from './parties.js';
import {
  DIRECTED,
  inSlot,
  isUnsure,
  onlyOne,
  OPPOSITES,
  type Pair,
  type Place,
  placeOf,
  type Surroundings,
} from './place.js';
import { type Side, type Translation, translationBetween } from './translation.js';

const VAGUE_ROLE = /^(?:state|value|level|indicator|text|button|switch|json|)$/;

// Type, unit and range do not tell which way these count.
const COUNTED_TWO_WAYS = [...DIRECTED, 'tilt', 'colorTemperature'];

/** Which state of the new device stands for which of the old. */
export interface Pairs {
  /** The old ids, and the branches whose ids are all old. */
  roots: string[];
  /** Undefined for an old id that has no partner. */
  byId: Map<string, Pair | undefined>;
  /** The counterpart of a branch, to which a script may add the rest of an id as it runs. */
  branchFor(id: string): { id: string; isAlike: boolean } | undefined;
}

/** Where an id below the old root would be on the new device, if both were laid out alike. */
export function heirOf(id: string, old: Party, fresh: Party): string {
  const [main] = statesOf(fresh);
  return main!.id.split('.').slice(0, old.id.split('.').length).join('.') + id.slice(old.id.length);
}

function doubtAbout(was: Place, is: Place): Translation | undefined {
  if (was.point.entry.writable && !is.point.entry.writable && (was.isCommand ?? true))
    return { differs: { kind: 'type', detail: 'The new state takes no commands.' } };
  if (was.slot !== is.slot && [was, is].some(({ slot = '' }) => COUNTED_TWO_WAYS.includes(slot)))
    return {
      differs: { kind: 'unknown', detail: 'They are not known to do the same, so they may count differently.' },
    };
  const detail = 'It is not certain which value locks or opens. The owner can say so on the console.';
  return [was, is].some(isUnsure) ? { differs: { kind: 'unknown', detail } } : undefined;
}

const switchesByLevel = ({ device, point }: Place): boolean =>
  Boolean(point.switchesOn) || !device!.slots.power?.command;

/** For an old device that still exists: by capability, and else by name or role. */
export class Pairing implements Pairs {
  readonly roots: string[];
  readonly byId: Map<string, Pair | undefined>;
  private readonly oldStates: Entry[];
  private readonly newStates: Entry[];
  /** Those of them that stand for no capability. */
  private readonly looseStates: Entry[];

  /** `others` are the devices that stay, and keep what they share with the old one. */
  constructor(
    private readonly old: Party,
    private readonly fresh: Party,
    private readonly couples: ReadonlyMap<Device, Device>,
    others: readonly Device[],
    private readonly around: Surroundings,
  ) {
    const taken = new Set(others.flatMap(({ slots }) => statesIn(slots)));
    const all = new Set([...statesOf(old), ...around.statesBelow(old.id)]);
    this.oldStates = old.state ? [old.state] : [...all].filter((state) => !taken.has(state));
    this.newStates = around.statesBelow(fresh.id);
    this.looseStates = this.newStates.filter((state) => !placeOf(around, state).slot);
    this.roots = [old.id, ...this.oldStates.map(({ id }) => id).filter((id) => !isWithin(id, old.id))];
    this.byId = new Map(this.oldStates.map((state) => [state.id, this.pairFor(placeOf(around, state))]));
  }

  branchFor(id: string): { id: string; isAlike: boolean } | undefined {
    const heir = (own: string): string => heirOf(own, this.old, this.fresh);
    if (this.fresh.state || adapterOf(id) !== adapterOf(heir(id)) || this.around.statesBelow(heir(id)).length === 0)
      return undefined;
    const isAlike = this.oldStates
      .filter((state) => isWithin(state.id, id) && placeOf(this.around, state).slot)
      .map((state) => this.byId.get(state.id))
      .every((pair) => pair && !pair.differs && !pair.switch && pair.is.point.entry.id === heir(pair.old));
    return isAlike ? { id: heir(id), isAlike } : undefined;
  }

  private pairFor(was: Place): Pair | undefined {
    const { state } = this.fresh;
    const is = this.old.state && state ? placeOf(this.around, state) : (this.bySlot(was) ?? this.byName(was));
    if (!is || (state && is.point.entry.id !== state.id)) return undefined;
    const isOpposite = is.slot !== undefined && OPPOSITES[was.slot ?? ''] === is.slot;
    // Meanings of two capabilities do not compare, so there only the stored values do.
    const sides: [Side, Side] =
      was.slot === is.slot || isOpposite || !is.slot
        ? [was, { ...is, isOpposite }]
        : [{ point: was.point }, { point: is.point }];
    const status = was.isCommand && !was.link!.status && is.isCommand ? is.link!.status : undefined;
    const reportsAlike = status && !translationBetween(is, { ...is, point: status }).differs;
    const needsSwitch =
      [was, is].every(({ slot, isCommand }) => slot === 'brightness' && isCommand) &&
      switchesByLevel(was) &&
      !switchesByLevel(is);
    return {
      old: was.point.entry.id,
      was,
      is,
      capability: was.slot,
      reporter: reportsAlike ? status.entry : undefined,
      switch: needsSwitch ? inSlot(this.around, is.device, 'power', true) : undefined,
      ...(doubtAbout(was, is) ?? translationBetween(...sides)),
    };
  }

  private bySlot({ slot, link, point, device, isCommand }: Place): Place | undefined {
    if (!slot || link!.further?.includes(point)) return undefined;
    const { state, devices } = this.fresh;
    const owner = [...this.couples].find(([old]) => statesIn(old.slots).includes(point.entry))?.[1];
    const heir = state
      ? this.around.deviceWith(state)
      : (this.couples.get(device!) ?? owner ?? (this.old.state && onlyOne(devices)));
    return inSlot(this.around, heir, slot, isCommand);
  }

  private byName({ point, link }: Place): Place | undefined {
    const { entry } = point;
    const free = link?.further ? (link.further.includes(point) ? this.newStates : []) : this.looseStates;
    const isOnlyReport =
      !entry.writable &&
      !VAGUE_ROLE.test(entry.role) &&
      this.oldStates.filter(({ role }) => role === entry.role).length === 1;
    const isOnlyOneNamed = this.isOnlyOneNamed(entry);
    const rules: ((state: Entry) => boolean)[] = [
      ({ id }): boolean => adapterOf(id) === adapterOf(entry.id) && id === heirOf(entry.id, this.old, this.fresh),
      ({ id, role }): boolean =>
        role === entry.role && fold(lastSegment(id)) === fold(lastSegment(entry.id)) && isOnlyOneNamed,
      ({ role, writable }): boolean => isOnlyReport && role === entry.role && !writable,
    ];
    const found = rules.map((rule) => onlyOne(free.filter(rule))).find(Boolean);
    return found && placeOf(this.around, found);
  }

  /** The keys of a remote all have a PRESS_SHORT, and must not come to share one. */
  private isOnlyOneNamed(entry: Entry): boolean {
    return this.oldStates.filter(({ id }) => lastSegment(id) === lastSegment(entry.id)).length === 1;
  }
}
