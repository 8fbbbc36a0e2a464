import { Failure } from '../../common/failure.js';
import { UPKEEP_SLOTS } from '../../devices/capabilities/upkeep.js';
import type { Device } from '../../devices/model/device.js';
import { linksIn } from '../../devices/slots/slot.js';
import type { Party } from './parties.js';

const ownSlots = ({ slots }: Device): string[] =>
  linksIn(slots).flatMap(([name]) => (UPKEEP_SLOTS.has(name) ? [] : name));
const inOrder = (devices: Device[]): Device[] =>
  devices.toSorted((a, b) => a.main.id.localeCompare(b.main.id, 'en', { numeric: true }));

/** Which device in the new housing stands for which in the old. Outputs of one kind go by their order, if they are as many. */
export function couplesOf(old: Party, fresh: Party): Map<Device, Device> {
  const couples = new Map<Device, Device>();
  if (old.devices.length === 1 && fresh.devices.length === 1) return couples.set(old.devices[0]!, fresh.devices[0]!);
  const kindOf = (device: Device): string =>
    device.slots.power?.command && !device.slots.brightness ? 'power' : device.type;
  for (const [kind, olds] of Map.groupBy(inOrder(old.devices), kindOf)) {
    const news = inOrder(fresh.devices).filter((device) => kindOf(device) === kind);
    if (news.length > 0 && news.length !== olds.length)
      throw new Failure(
        'ambiguous',
        `${old.id} has ${olds.length} of a kind of which ${fresh.id} has ${news.length}. Nothing was changed.`,
        'Ask which stands for which, and replace them one by one, by their ids.',
        { old: olds.map(({ id }) => id), candidates: news.map(({ id }) => id) },
      );
    for (const [index, device] of news.entries()) couples.set(olds[index]!, device);
  }
  return couples;
}

/** A remote has no slots for its buttons, so there any pair of states will do. */
export function hasCapabilities(party: Party): boolean {
  return party.devices.some((device) => ownSlots(device).length > 0);
}
