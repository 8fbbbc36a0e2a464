import { BUTTON, WORD } from './codecs.js';
import type { Aim, Link, Links, Value, Write } from './slot.js';
import { linksIn } from './slot.js';

/** What a write tells a device. */
export interface Order {
  name: string;
  link: Link;
  value: Value;
}

/** One state may take the commands of several slots. The narrowest reading holds: a button, then a mode, then the rest. */
export function orderIn(slots: Links, { entry, value: stored }: Write): Order | undefined {
  const rank = ({ link }: Order): number => [BUTTON, WORD].toReversed().indexOf(link.slot.codec);
  const orders = linksIn(slots).flatMap(([name, link]): Order[] => {
    const value =
      link.command?.entry.id === entry.id && stored !== null ? link.slot.codec.decode(link.command, stored) : undefined;
    return value === undefined ? [] : [{ name, link, value }];
  });
  return orders.sort((a, b) => rank(b) - rank(a))[0];
}

/** Where an order's effect shows on this device. A state that only reports is better than one that takes commands too. */
export function aimOf(slots: Links, { name, link, value }: Order): Aim | undefined {
  const aims = link.slot.aims?.(value) ?? (link.slot.codec === BUTTON ? [] : [[name, value] as Aim]);
  const reportsToo = ([slot]: Aim): boolean => {
    const command = slots[slot]?.command;
    return command !== undefined && command.entry.readable && !command.echoes;
  };
  return (
    aims.find(([slot]) => slots[slot]?.status) ??
    aims.find((aim) => aim[0] === name && reportsToo(aim)) ??
    aims.find(reportsToo)
  );
}
