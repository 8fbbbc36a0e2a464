import { type Device, pickSlots, type Slot, slotEntries } from './device.js';

/** A device as callers may get it: an alias device stands in for the real ones behind it. */
export interface Candidate {
  device: Device;
  /** What a caller gets who may not see the alias. */
  behind: Device[];
}

const UPKEEP = new Set<Slot>(['battery', 'lowBattery', 'unreachable', 'reachable']);
const COLOR = new Set<Slot>(['rgb', 'rgbw', 'red', 'green', 'blue', 'white', 'hue', 'saturation', 'cie']);

const familyOf = (slot: Slot): string => (COLOR.has(slot) ? 'color' : slot.replace(/Actual$/, ''));

/** The ids that make a device what it is: the states it takes commands on, or else the one it reports. */
function keyStates({ main, slots }: Device): string[] {
  const commands = slotEntries(slots).filter(([slot, entry]) => entry.writable && !UPKEEP.has(slot));
  const entries = [main, ...commands.map(([, entry]) => entry)];
  return entries.flatMap(({ id, alias }) => (alias ? [alias.writeId, alias.readId] : [id])).filter(Boolean);
}

/** The alias keeps its own states, which may be scaled or inverted, and takes over what it leaves out. */
function standIn(alias: Device, real: Device): Device {
  const covered = new Set(slotEntries(alias.slots).map(([slot]) => familyOf(slot)));
  const taken = new Set(Object.values(alias.slots).flatMap((entry) => [entry.alias?.readId, entry.alias?.writeId]));
  const inherited = pickSlots(
    real.slots,
    (slot, entry) =>
      !covered.has(familyOf(slot)) && !taken.has(entry.id) && (alias.type === real.type || !entry.writable),
  );
  return {
    ...alias,
    slots: { ...inherited, ...alias.slots },
    otherNameText: alias.otherNameText + real.nameText + real.otherNameText,
    spokenNames: [...new Set([...alias.spokenNames, ...real.spokenNames])],
    rooms: alias.rooms.length > 0 ? alias.rooms : real.rooms,
    functions: [...new Set([...alias.functions, ...real.functions])],
    scope: [...alias.scope, ...real.scope],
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
    const keys = keyStates(device);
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
