import type { Entry } from '../../catalog/entry.js';
import { COLOR_SLOTS } from '../capabilities/color.js';
import { BUTTON } from '../slots/codecs.js';
import { type Link, type Links, linksIn, type Point, pointOf, statesIn } from '../slots/slot.js';
import { NOT_UNDERSTOOD } from './describe.js';
import { isGuardedType } from './device-types.js';
import type { Device } from './device.js';
import { flipped } from './recast.js';

/** A device as callers may get it: an alias device stands in for the real ones behind it. */
export interface Candidate {
  device: Device;
  /** What a caller gets who may not see the alias. */
  behind: Device[];
}

const familyOf = (slot: string): string => (COLOR_SLOTS.includes(slot) && slot !== 'colorTemperature' ? 'color' : slot);
const targetsOf = ({ id, alias }: Entry): string[] => (alias ? [alias.writeId, alias.readId] : [id]);
const hasFormula = ({ alias }: Entry): boolean =>
  [alias?.readFormula, alias?.writeFormula].some((formula) => !/^(?:val)?$/.test(formula?.trim() ?? ''));

/** The ids that make a device what it is: the states it takes commands on, or else the one it reports. */
function keyStates({ main, slots }: Device): string[] {
  const commands = linksIn(slots).flatMap(([, { command }]) => command?.entry ?? []);
  return [main, ...commands].flatMap(targetsOf).filter(Boolean);
}

function needsCoding({ entry: _entry, echoes: _echoes, ...coding }: Point): boolean {
  return Object.values(coding).some((value) => value !== undefined);
}

/** The slot of the real device whose state an alias leads to. One state may serve several, as a mode does for power. */
function slotBehind(name: string, link: Link, real: Device): [name: string, link: Link] | undefined {
  const { alias } = pointOf(link).entry;
  // An alias that stands in for a second device has already taken over plain states of the first.
  if (!alias) return undefined;
  const id = link.command ? alias.writeId : alias.readId;
  const served = linksIn(real.slots).filter(
    ([, other]) => (link.command ? other.command : other.status)?.entry.id === id,
  );
  return served.find(([own]) => own === name) ?? served[0];
}

/**
 * An alias without a formula means what its target means, whatever role it was given. A formula is the owner's word on
 * what the values mean, except before a lock whose polarity is known.
 */
function ownLink(name: string, link: Link, alias: Device, real: Device): [string, Link] {
  const [realName, behind] = slotBehind(name, link, real) ?? [];
  if (!realName || !behind) return [name, link];
  const point = pointOf(link);
  const readsElsewhere = point.entry.alias!.readId !== point.entry.alias!.writeId;
  if (['lock', 'jammed'].includes(realName) && real.polarity === 'known') return [realName, behind];
  if (hasFormula(point.entry)) {
    // Read through such an alias, the real command state is no word from a device that reports elsewhere.
    const echoes = !readsElsewhere && (behind.status !== undefined || behind.command?.echoes);
    return [name, link.command && echoes ? { ...link, command: { ...point, echoes } } : link];
  }
  const isOwnersDoor = isGuardedType(alias.type) && (realName === 'power' || !isGuardedType(real.type));
  if (needsCoding(pointOf(behind)) || (realName !== name && !isOwnersDoor)) return [realName, behind];
  const own = { ...(realName === name ? pointOf(behind) : point), entry: point.entry };
  const status = link.status ?? (readsElsewhere || realName !== name ? undefined : behind.status);
  return [name, link.command ? { ...link, command: own, status } : { ...link, status: own }];
}

function polarityOf(alias: Device, real: Device, type: Device['type'], slots: Links): Device['polarity'] {
  const isDirected = ['lock', 'gate', 'position', 'open'].some((name) => slots[name]);
  if (alias.corrections.inverted !== undefined && isDirected) return 'known';
  const isRealLock = slots.lock !== undefined && real.slots.lock !== undefined;
  const isPassedOn = isRealLock
    ? real.polarity === 'known' || !statesIn(alias.slots).some(hasFormula)
    : type !== alias.type;
  return isPassedOn ? real.polarity : alias.polarity;
}

/** The alias keeps its own states, which may be scaled or inverted, and takes over what it leaves out. */
function standIn(alias: Device, real: Device): Device {
  const { inverted, type: corrected, ungrouped } = alias.corrections;
  // The owner's inversion is of the whole device, also of what the alias takes over.
  const turn = (slots: Links): Links => (inverted ? flipped(slots) : slots);
  const own = Object.fromEntries(linksIn(turn(alias.slots)).map(([name, link]) => ownLink(name, link, alias, real)));
  const isRetyped = Object.keys(own).some((name) => !alias.slots[name] && own[name]!.command);
  const isOverruled = isGuardedType(real.type) && !isGuardedType(alias.type);
  const type = (corrected && !isRetyped) || !(isRetyped || isOverruled) ? alias.type : real.type;
  const covered = new Set(Object.keys(own).map(familyOf));
  const taken = new Set(statesIn(alias.slots).flatMap(targetsOf));
  const inherited = linksIn(real.slots).filter(
    ([name, link]) =>
      !covered.has(familyOf(name)) &&
      !(link.command && taken.has(link.command.entry.id) && link.slot.codec !== BUTTON) &&
      (type === real.type || !link.command),
  );
  const slots = turn({ ...Object.fromEntries(inherited), ...own });
  const isExempt = ungrouped === undefined && real.ungrouped !== NOT_UNDERSTOOD;
  return {
    ...alias,
    type,
    reason: type === alias.type ? alias.reason : real.reason,
    polarity: polarityOf(alias, real, type, slots),
    slots,
    otherNameText: alias.otherNameText + real.nameText + real.otherNameText,
    spokenNames: [...new Set([...alias.spokenNames, ...real.spokenNames])],
    rooms: alias.rooms.length > 0 ? alias.rooms : real.rooms,
    functions: [...new Set([...alias.functions, ...real.functions])],
    scope: [...alias.scope, ...real.scope],
    ungrouped: alias.ungrouped ?? (isExempt ? real.ungrouped : undefined),
    guardedIds:
      isGuardedType(type) || real.guardedIds
        ? (alias.guardedIds ?? statesIn(alias.slots).map(({ id }) => id))
        : undefined,
  };
}

export function withAliasesStandingIn(devices: Device[]): Candidate[] {
  const { aliases = [], reals = [] } = Object.groupBy(devices, ({ main }) => (main.alias ? 'aliases' : 'reals'));
  const byState = new Map<string, Candidate>();
  const candidates: Candidate[] = [];
  for (const device of [
    ...aliases.sort((a, b) => b.rooms.length - a.rooms.length || a.id.localeCompare(b.id)),
    ...reals,
  ]) {
    const keys = byState.size > 0 || device.main.alias ? keyStates(device) : [];
    const host = keys.map((id) => byState.get(id)).find(Boolean);
    if (host) {
      host.device = standIn(host.device, device);
      host.behind.push(device);
      continue;
    }
    const candidate = { device, behind: [] };
    candidates.push(candidate);
    if (device.main.alias) for (const id of keys) byState.set(id, candidate);
  }
  return candidates.sort((a, b) => (a.device.id < b.device.id ? -1 : 1));
}
