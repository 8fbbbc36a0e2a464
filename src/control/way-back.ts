import { attempt, Failure } from '../common/failure.js';
import { COLOR_SLOTS, shownColorSlots } from '../devices/capabilities/color.js';
import { followsSchedule } from '../devices/capabilities/heating.js';
import { CAPABILITIES } from '../devices/capabilities/index.js';
import { isOpen, moveTo } from '../devices/capabilities/position.js';
import { BUTTON } from '../devices/slots/codecs.js';
import { aimOf, type Order, orderIn } from '../devices/slots/orders.js';
import type { Readings } from '../devices/slots/readings.js';
import type { Write } from '../devices/slots/slot.js';

/** The command that stands for what a slot now reports. Empty where that is not known. */
function presentOf(now: Readings, slot: string): Write[] {
  const link = now.device.slots[slot];
  const value = slot === 'gate' ? isOpen(now) : now.value(slot);
  if (!link?.command || value === undefined) return [];
  const { entry } = link.command;
  // Its own value is exact, where a percentage would be rounded.
  if (!link.status && slot !== 'gate') return [{ entry, value: now.storedIn(entry) }];
  const write = attempt(() => now.write(slot, value));
  return write instanceof Failure ? [] : [write];
}

/** The writes that would bring a device back to how it is now. */
export function presentWrites(now: Readings): Write[] {
  const slots = CAPABILITIES.flatMap((capability) => capability.keeps?.(now) ?? []);
  const writes = [
    ...new Map(slots.flatMap((slot) => presentOf(now, slot)).map((write) => [write.entry.id, write])).values(),
  ];
  const { tilt } = now.device.slots;
  // Slats that turn only with the next position go before it.
  const isFirst = ({ entry }: Write): number =>
    Number(entry === tilt?.command?.entry && tilt.command.sentWith !== undefined);
  return writes.sort((a, b) => isFirst(b) - isFirst(a));
}

function afterPress(now: Readings, order: Order): Write[] {
  const [slot, goal] = aimOf(now.device.slots, order) ?? [];
  if (slot === undefined || goal === undefined || order.name === 'stop') return [];
  const present = now.value(slot);
  if (now.takes(slot) || present === undefined) return presentOf(now, slot);
  const opposite = { playing: present ? 'play' : 'pause', cleaning: present ? 'start' : 'dock' }[slot];
  if (opposite) return now.takes(opposite) ? [now.write(opposite)] : [];
  const isEnd = slot === 'contact' && now.takes('open') && now.takes('close');
  return isEnd ? [moveTo(present ? 100 : 0, now)] : [];
}

/** The writes that take one back, from what the device reports before it. Undefined where there is no way. */
export function wayBack(now: Readings, write: Write): Write[] | undefined {
  const order = orderIn(now.device.slots, write);
  if (!order) return undefined;
  const { name, link } = order;
  if (link.slot.isQualifier) return [];
  const present = (...slots: string[]): Write[] => slots.flatMap((slot) => presentOf(now, slot));
  const carrier = link.command?.sentWith;
  const ways: [applies: boolean, writes: () => Write[]][] = [
    [link.slot.setsAll === true, (): Write[] => presentWrites(now)],
    [link.slot.codec === BUTTON, (): Write[] => afterPress(now, order)],
    [
      COLOR_SLOTS.includes(name) && !shownColorSlots(now).includes(name),
      (): Write[] => present(...shownColorSlots(now)),
    ],
    // Some lamps forget their level while they are off.
    [
      name === 'power' && order.value === false && now.flag('power') === true,
      (): Write[] => present('power', 'brightness'),
    ],
    [link.command?.switchesOn === true && now.flag('power') === false, (): Write[] => present('power')],
    [
      name === 'mode' && !followsSchedule(now.value('mode')) && now.flag('power') !== false,
      (): Write[] => (present('mode').length > 0 ? present('mode', 'setpoint') : []),
    ],
    [carrier !== undefined, (): Write[] => present(name, carrier!)],
    [true, (): Write[] => present(name)],
  ];
  return ways.map(([applies, writes]) => (applies ? writes() : [])).find((writes) => writes.length > 0);
}

/** What a command state would hold if it mirrored the device's status. */
export function reportedIn(now: Readings, write: Write): ioBroker.StateValue | undefined {
  const order = orderIn(now.device.slots, write);
  return order && order.link.slot.codec !== BUTTON ? presentOf(now, order.name)[0]?.value : undefined;
}

/** The writes that take several back: the last first, and each state once, with the value that it had at first. */
export function wayBackFromAll(now: Readings, writes: Write[]): Write[] | undefined {
  const ways = writes.toReversed().map((write) => wayBack(now, write));
  if (ways.includes(undefined)) return undefined;
  const all = ways.flatMap((way) => way ?? []);
  return all.filter(({ entry }, index) => all.findLastIndex((other) => other.entry === entry) === index);
}
