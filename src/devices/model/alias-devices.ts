import type { Entry } from '../../catalog/entry.js';
import { COLOR_SLOTS } from '../capabilities/color.js';
import { type Link, type Links, linksIn, type Point, pointOf, statesIn } from '../slots/slot.js';
import { isGuardedType } from './device-types.js';
import type { Device } from './device.js';

/** A device as callers may get it: an alias device stands in for the real ones behind it. */
export interface Candidate {
  device: Device;
  /** What a caller gets who may not see the alias. */
  behind: Device[];
}

const familyOf = (slot: string): string => (COLOR_SLOTS.includes(slot) && slot !== 'colorTemperature' ? 'color' : slot);
const targetsOf = ({ id, alias }: Entry): string[] => (alias ? [alias.writeId, alias.readId] : [id]);
const hasFormula = ({ alias }: Entry): boolean => Boolean(alias?.readFormula || alias?.writeFormula);

/** The ids that make a device what it is: the states it takes commands on, or else the one it reports. */
function keyStates({ main, slots }: Device): string[] {
  const commands = linksIn(slots).flatMap(([, { command }]) => command?.entry ?? []);
  return [main, ...commands].flatMap(targetsOf).filter(Boolean);
}

function needsCoding({ entry: _entry, echoes: _echoes, ...coding }: Point): boolean {
  return Object.values(coding).some((value) => value !== undefined);
}

/** The real slot that an alias only passes values on to. A formula is the owner's own word on what they mean. */
function passedOn(link: Link, real: Device): [name: string, link: Link] | undefined {
  const { entry } = pointOf(link);
  if (!entry.alias || hasFormula(entry)) return undefined;
  const id = link.command ? entry.alias.writeId : entry.alias.readId;
  return linksIn(real.slots).find(([, other]) => (link.command ? other.command : other.status)?.entry.id === id);
}

/** An alias without a formula means what its target means, whatever role it was given. */
function ownLinks(alias: Device, real: Device): Links {
  const links = linksIn(alias.slots).map(([name, link]): [string, Link] => {
    const [realName, behind] = passedOn(link, real) ?? [];
    if (!realName || !behind) return [name, link];
    const isPlain = !needsCoding(pointOf(behind));
    if (!isPlain || (realName !== name && (isGuardedType(real.type) || !isGuardedType(alias.type))))
      return [realName, behind];
    const { entry, flipped } = pointOf(link);
    const own = { ...(realName === name ? pointOf(behind) : pointOf(link)), entry, flipped };
    const readsElsewhere = entry.alias!.readId !== entry.alias!.writeId;
    const status = link.status ?? (readsElsewhere || realName !== name ? undefined : behind.status);
    return [name, link.command ? { ...link, command: own, status } : { ...link, status: own }];
  });
  return Object.fromEntries(links);
}

/** The alias keeps its own states, which may be scaled or inverted, and takes over what it leaves out. */
function standIn(alias: Device, real: Device): Device {
  const own = ownLinks(alias, real);
  const isRetyped =
    !alias.corrections.type && Object.keys(own).some((name) => !alias.slots[name] && own[name]!.command);
  const type = isGuardedType(real.type) && !isGuardedType(alias.type) ? real.type : isRetyped ? real.type : alias.type;
  const covered = new Set(Object.keys(own).map(familyOf));
  const taken = new Set(statesIn(alias.slots).filter(hasFormula).flatMap(targetsOf));
  const inherited = linksIn(real.slots).filter(
    ([name, link]) =>
      !covered.has(familyOf(name)) && !taken.has(pointOf(link).entry.id) && (type === real.type || !link.command),
  );
  const isPassedOn = !statesIn(alias.slots).some(hasFormula) && alias.corrections.inverted === undefined;
  const polarity =
    type === real.type && isPassedOn && real.polarity === 'known'
      ? 'known'
      : type === alias.type
        ? alias.polarity
        : 'unknown';
  return {
    ...alias,
    type,
    reason: type === alias.type ? alias.reason : real.reason,
    polarity,
    slots: { ...Object.fromEntries(inherited), ...own },
    otherNameText: alias.otherNameText + real.nameText + real.otherNameText,
    spokenNames: [...new Set([...alias.spokenNames, ...real.spokenNames])],
    rooms: alias.rooms.length > 0 ? alias.rooms : real.rooms,
    functions: [...new Set([...alias.functions, ...real.functions])],
    scope: [...alias.scope, ...real.scope],
    ungrouped: alias.ungrouped ?? (real.corrections.ungrouped ? real.ungrouped : undefined),
    guardedIds: isGuardedType(type) ? (alias.guardedIds ?? statesIn(alias.slots).map(({ id }) => id)) : undefined,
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
