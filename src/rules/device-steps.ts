import { Failure } from '../common/failure.js';
import { toggleOf, writesFor } from '../control/device-writes.js';
import type { RequestedValues } from '../devices/capabilities/capability.js';
import { isGuardedType } from '../devices/model/device-types.js';
import { BUTTON } from '../devices/slots/codecs.js';
import { choicesOf } from '../devices/slots/labels.js';
import { orderIn } from '../devices/slots/orders.js';
import type { Readings } from '../devices/slots/readings.js';
import { fromPercent, PERCENT } from '../devices/slots/scale.js';
import { type Link, pointOf, type Value, type Write } from '../devices/slots/slot.js';
import type { Kept, Step, WriteStep } from './rule.js';

const stepOf = ({ entry, value }: Write): WriteStep => ({ id: entry.id, value, ack: false });

function checkUnguarded({ device }: Readings, what: string): void {
  if (isGuardedType(device.type))
    throw new Failure(
      'unsupported',
      `It is guarded, and what ${what} would write to it cannot be approved now.`,
      'Give each value itself.',
    );
}

/** A toggle's two sides, and the step that chooses between them by what the device then reports. */
export function toggleSteps(
  now: Readings,
  { toggle: _toggle, ...others }: RequestedValues,
): { writes: Write[]; steps: Step[] } {
  checkUnguarded(now, 'toggle');
  const toggle = toggleOf(now.device);
  const link = toggle?.slots.map((slot) => now.device.slots[slot]).find(Boolean);
  if (!toggle || !link)
    throw new Failure('unsupported', 'It does not report whether it is on or open.', 'Give the value itself.');
  const point = link.status ?? link.command!;
  const [on, off] = [toggle.on, toggle.off].map((side) => writesFor(now, { ...others, ...side })) as [Write[], Write[]];
  const whenOff = link.slot.codec.encode(point, link.slot.codec === PERCENT ? 0 : false, now.storedIn(point.entry));
  return {
    writes: [...on, ...off],
    steps: [{ test: { id: point.entry.id, notEquals: whenOff }, whenMet: off.map(stepOf), otherwise: on.map(stepOf) }],
  };
}

/** How a script turns what the device reports into the command for it. */
function keptFrom({ slot: { codec }, command, status }: Link, now: Readings): Kept {
  const id = command!.entry.id;
  if (!status) return { id, from: id };
  const from = status.entry.id;
  if (codec === PERCENT)
    return {
      id,
      from,
      scale: [fromPercent(status, 0), fromPercent(status, 100), fromPercent(command!, 0), fromPercent(command!, 100)],
    };
  const labelled = choicesOf(status).map(([stored]) => stored);
  const possible: Value[] = labelled.length > 0 ? labelled : status.entry.valueType === 'boolean' ? [true, false] : [];
  const table = possible.flatMap((stored): [Value, ioBroker.StateValue][] => {
    const value = codec.decode(status, stored);
    return value === undefined ? [] : [[stored, codec.encode(command!, value, now.storedIn(command!.entry))]];
  });
  return table.length > 0 ? { id, from, table } : { id, from };
}

/** What a script must note before these writes, in the order in which to put it back. */
export function keptBefore(now: Readings, writes: Write[]): Kept[] {
  checkUnguarded(now, 'for');
  const { slots } = now.device;
  const links = writes
    .flatMap((write) => write.carries ?? write)
    .flatMap((write): Link[] => {
      const order = orderIn(slots, write);
      if (order?.link.slot.isQualifier) return [];
      const link = order && ['play', 'pause'].includes(order.name) ? slots.playing : order?.link;
      if (!link?.command || link.slot.codec === BUTTON || !(link.status ?? pointOf(link).entry.readable))
        throw new Failure(
          'unsupported',
          'It does not report that, so it could not go back.',
          'Use wait, and a second action.',
        );
      // Such a lamp's switch would bring it back at full brightness.
      return [order!.name === 'power' && slots.brightness?.command?.switchesOn ? slots.brightness : link];
    });
  // A level that switches the lamp on comes last, or a colour would light it again.
  const isLast = ({ command }: Link): number => Number(command!.switchesOn ?? false);
  return [...new Set(links)]
    .toReversed()
    .sort((a, b) => isLast(a) - isLast(b))
    .map((link) => keptFrom(link, now));
}

export function plainSteps(writes: Write[]): Step[] {
  return writes.map(stepOf);
}
