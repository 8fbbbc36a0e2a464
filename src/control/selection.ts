import { attempt, Failure } from '../common/failure.js';
import { LIMITS } from '../common/limits.js';
import { quote, wordsOf } from '../common/text.js';
import { isSettable } from '../devices/capabilities/index.js';
import { typeFilter } from '../devices/detector-types.js';
import { type DeviceCard, type DeviceFilter, given, type HomeView } from '../devices/home-view.js';
import { isGuardedType, wordsFor } from '../devices/model/device-types.js';
import type { Device } from '../devices/model/device.js';

export interface Selection extends DeviceFilter {
  target?: string;
  targets?: string[];
  except?: string[];
}

export interface Skipped extends DeviceCard {
  reason: string;
}

export interface Chosen {
  devices: Device[];
  /** What the group holds but does not switch. */
  skipped: Skipped[];
}

const typesIn = (among: readonly Device[]): string[] => [...new Set(among.filter(isSettable).map(({ type }) => type))];

function groupFor(view: HomeView, selection: Selection): Device[] {
  const devices = view.select(selection);
  if (given(selection.type, selection.types).length === 0 && !selection.function) {
    throw new Failure(
      'invalid_argument',
      'Name one device as target, or a group by type. Nothing was written.',
      'Add type; a room alone would switch everything in it.',
      { types: typesIn(devices) },
    );
  }
  if (devices.length > 0) return devices;
  throw new Failure(
    'not_found',
    'No device fits that room, function and type.',
    'Tell the person, or look with find_devices.',
    {
      types: typesIn(view.select({ room: selection.room, rooms: selection.rooms })),
    },
  );
}

/** Everything that the words can mean is left out: too little switched is put right more easily than too much. */
export function without(view: HomeView, devices: Device[], except: string[] = []): Device[] {
  const left = given(undefined, except).flatMap((typed) => {
    const asGroups = [{ room: typed }, { function: typed }, { type: typed }].map((filter) =>
      attempt(() => view.select(filter)),
    );
    const groups = asGroups.filter((found): found is Device[] => !(found instanceof Failure));
    const ambiguity = asGroups.find((found) => found instanceof Failure && found.code === 'ambiguous');
    const match = view.match(typed);
    const named = match && (match.by === 'name' || groups.length === 0) ? match.devices : [];
    if (groups.length + named.length > 0) return [...groups.flat(), ...named];
    if (ambiguity instanceof Failure) throw ambiguity;
    throw new Failure(
      'not_found',
      `except names ${quote(typed)}, which is no device, room or function. Nothing was written.`,
      'Ask what is meant, or look with find_devices.',
    );
  });
  const ids = new Set(left.map(({ id }) => id));
  return devices.filter(({ id }) => !ids.has(id));
}

/** A lock, gate or alarm system is part of a group that names its type, or in which nothing else can do what is asked. */
function exemptionOf(device: Device, words: string[], isGuess: boolean, isAlone: boolean): string | undefined {
  if (device.ungrouped) return device.ungrouped.en;
  if (!isGuardedType(device.type)) return undefined;
  const isAskedFor = words.some(
    (typed) => typeFilter(typed)?.(device) ?? wordsOf(typed).some((word) => wordsFor(device.type).includes(word)),
  );
  return (isAskedFor || isAlone) && !isGuess ? undefined : 'It is guarded, and was not asked for by its name or type.';
}

/** The devices that a request means. Where a name fits several, `suits` may leave one. */
export function choose(view: HomeView, selection: Selection, suits: (device: Device) => boolean): Chosen {
  const targets = given(selection.target, selection.targets);
  const isGuess = view.areaOf(selection).isGuess ?? false;
  const named = new Set<Device>();
  const grouped = new Map<Device, string | undefined>();
  const addGroup = (devices: Device[], words: string[], byGuess: boolean): void => {
    const isAlone = !devices.some((device) => !isGuardedType(device.type) && suits(device));
    for (const device of devices) grouped.set(device, exemptionOf(device, words, byGuess, isAlone && suits(device)));
  };
  if (targets.length === 0) addGroup(groupFor(view, selection), given(selection.type, selection.types), isGuess);
  for (const target of targets) {
    const match = view.match(target, selection);
    if (match?.isPlural && match.devices.length > 1) addGroup(match.devices, [target], isGuess || match.by === 'guess');
    else named.add(view.theOne(match, target, selection, suits));
  }
  const asked = without(view, [...new Set([...named, ...grouped.keys()])], selection.except);
  const isSkipped = (device: Device): boolean => !named.has(device) && grouped.get(device) !== undefined;
  const devices = asked.filter((device) => !isSkipped(device));
  const skipped = asked.filter(isSkipped).map((device) => ({ ...view.cardOf(device), reason: grouped.get(device)! }));
  if (devices.length === 0) {
    const hint = skipped.length > 0 ? 'Name a device as target to switch it all the same.' : 'Leave less out.';
    throw new Failure('not_found', 'No device is left to switch. Nothing was written.', hint, {
      skipped: skipped.slice(0, 20),
    });
  }
  if (devices.length > LIMITS.devicesPerCommand)
    throw new Failure(
      'too_large',
      `That is ${devices.length} devices; one call controls at most ${LIMITS.devicesPerCommand}.`,
      'Go room by room.',
    );
  return { devices, skipped };
}

/** A selection to store: named devices by their ids, which outlast a new name, and a group as it was asked for. */
export function resolvedSelection(selection: Selection, plans: { card: DeviceCard }[]): Selection {
  const { target, targets, room, rooms, function: purpose, type, types, except } = selection;
  if (given(target, targets).length === 0) return { room, rooms, function: purpose, type, types, except };
  const ids = plans.map(({ card }) => card.id);
  return ids.length === 1 ? { target: ids[0] } : { targets: ids };
}
