import { type Entry, isButton } from '../catalog/entry.js';
import { agrees } from '../catalog/values/agreement.js';
import { attempt, Failure } from '../common/failure.js';
import { aimOf, orderIn } from '../devices/slots/orders.js';
import type { Readings } from '../devices/slots/readings.js';
import type { Write } from '../devices/slots/slot.js';

/** A state on which a device may confirm a write. */
export interface Witness {
  entry: Entry;
  confirms(reported: ioBroker.StateValue): boolean;
  /** A report that does not confirm, in the terms of the state that was written. */
  inTermsOfWrite?(reported: ioBroker.StateValue): ioBroker.StateValue;
}

/** How a write comes to count as confirmed: by any one of its witnesses. Without any, it never does. */
export interface Expectation {
  witnesses: Witness[];
  /** No device stands behind it, so it is done once it is stored. */
  isDoneWhenStored?: true;
}

function acknowledgementOf({ entry, value }: Write): Witness {
  // A button springs back, so any report says that it was pressed.
  return { entry, confirms: (reported) => isButton(entry) || agrees(entry, value, reported) };
}

/** Empty for a write that only qualifies another. `now` is the device that owns the state, if any does. */
export function expectationsOf(write: Write, now: Readings | undefined): Expectation[] {
  if (write.carries) return write.carries.flatMap((carried) => expectationsOf(carried, now));
  const order = now && orderIn(now.device.slots, write);
  if (!order) return [{ witnesses: [acknowledgementOf(write)] }];
  if (now.device.type === 'variable') return [{ witnesses: [], isDoneWhenStored: true }];
  if (order.link.slot.isQualifier) return [];
  const aim = aimOf(now.device.slots, order);
  if (!aim) return [{ witnesses: order.link.command!.echoes ? [] : [acknowledgementOf(write)] }];

  const [name, goal] = aim;
  const link = now.device.slots[name]!;
  const point = link.status ?? link.command!;
  const { codec } = link.slot;
  const present = now.value(name);
  const isMet = (value: typeof present): boolean =>
    value !== undefined && (goal === undefined ? value !== present : codec.agrees(point, goal, value));
  const decode = (reported: ioBroker.StateValue): typeof present =>
    reported === null ? undefined : codec.decode(point, reported);
  const status: Witness = {
    entry: point.entry,
    confirms: (reported) => isMet(decode(reported)),
    inTermsOfWrite(reported) {
      const value = link.status && name === order.name ? decode(reported) : undefined;
      const mirrored = value === undefined ? undefined : attempt(() => now.write(name, value).value);
      return mirrored === undefined || mirrored instanceof Failure ? reported : mirrored;
    },
  };
  // A device that is already there has nothing new to report, and then it is enough that it took the command.
  const isThere =
    point.entry !== write.entry && !order.link.command!.echoes && now.stateOf(name)?.ack === true && isMet(present);
  return [{ witnesses: isThere ? [status, acknowledgementOf(write)] : [status] }];
}
