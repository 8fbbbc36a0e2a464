import type { Entry } from '../../catalog/entry.js';
import { adapterOf, lastSegment } from '../../common/ids.js';
import type { Device } from '../../devices/model/device.js';
import { linksIn, pointsOf } from '../../devices/slots/slot.js';
import type { Side, Translation } from './translation.js';

export const OPPOSITES: Record<string, string> = { reachable: 'unreachable', unreachable: 'reachable' };
export const DIRECTED = ['lock', 'gate', 'position'];

/** A state, as the device that it belongs to reads it. */
export interface Place extends Side {
  slot?: string;
  isCommand?: boolean;
  device?: Device;
}

export interface Pair extends Translation {
  old: string;
  /** Missing where it has been deleted. */
  was?: Side;
  is: Side;
  capability?: string;
  /** Where the old state both took commands and reported, and the new device reports on a state of its own. */
  reporter?: Entry;
  /** Where a level switched the old lamp on and off, and the new one needs this switch for that. */
  switch?: Place;
}

/** What pairing needs to know of the home, as far as the caller may. */
export interface Surroundings {
  statesBelow(id: string): Entry[];
  deviceWith(state: Entry): Device | undefined;
  samples: ReadonlyMap<string, ioBroker.State>;
}

export const onlyOne = <T>(found: T[]): T | undefined => (found.length === 1 ? found[0] : undefined);

export function placeOf(around: Surroundings, entry: Entry): Place {
  const [device, sample] = [around.deviceWith(entry), around.samples.get(entry.id)?.val];
  for (const [slot, link] of linksIn(device?.slots ?? {})) {
    const point = pointsOf(link).find((one) => one.entry.id === entry.id);
    if (point) return { slot, link, point, sample, device, isCommand: point === link.command };
  }
  return { point: { entry }, sample };
}

export function inSlot(
  { samples }: Surroundings,
  device: Device | undefined,
  name: string,
  isCommand: boolean = false,
): Place | undefined {
  const slot = [name, OPPOSITES[name] ?? ''].find(
    (one) => device && Object.hasOwn(device.slots, one) && device.slots[one],
  );
  const link = device?.slots[slot ?? ''];
  const point = isCommand ? link?.command : (link?.status ?? link?.command);
  return (
    point && { slot, link, point, device, isCommand: point === link!.command, sample: samples.get(point.entry.id)?.val }
  );
}

export function isUnsure({ slot = '', point, device }: Place): boolean {
  return DIRECTED.includes(slot) && (point.isUnsure ?? (slot !== 'position' && device!.polarity !== 'known'));
}

/** Two of one adapter's states with the same name count alike, unless people or a maker's numbers name them. */
export function isTwin(old: string, fresh: string): boolean {
  const isNamedFreely = /^(?:0_userdata|javascript|mqtt|openknx)\.|\.\d+$/.test(old);
  return adapterOf(old) === adapterOf(fresh) && lastSegment(old) === lastSegment(fresh) && !isNamedFreely;
}
