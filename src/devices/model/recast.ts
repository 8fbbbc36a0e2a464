import { wording } from '../../i18n/wording.js';
import { CAPABILITIES, SLOTS } from '../capabilities/index.js';
import { LOCKED, UNLOCKED } from '../capabilities/lock.js';
import { hasLabel } from '../slots/labels.js';
import { type Link, type Links, linksIn, type Point, pointOf } from '../slots/slot.js';
import type { Corrections } from './corrections.js';
import { type DeviceType, isGuardedType } from './device-types.js';
import type { Polarity, Thing } from './device.js';
import { isOwnTree } from './vocabulary.js';

/** By type, the slots that its main flag and its main percentage fill. */
const HOMES: Partial<Record<DeviceType, [flag?: string, percent?: string]>> = {
  lock: ['lock'],
  gate: ['gate', 'position'],
  blind: ['gate', 'position'],
  window: ['contact', 'position'],
  door: ['contact'],
  contact: ['contact'],
  motion: ['motion'],
  smoke_alarm: ['smoke'],
  leak_alarm: ['leak'],
  light: ['power', 'brightness'],
  fan: ['power', 'fanSpeed'],
  media: ['power', 'volume'],
};
const FLAGS = ['lock', 'gate', 'power', 'contact', 'motion', 'smoke', 'leak'];
const PERCENTS = ['position', 'brightness', 'fanSpeed', 'volume', 'level'];
const DIRECTED = ['position', 'gate', 'lock', 'power', 'contact', 'motion', 'smoke', 'leak'];
const LAMP_SLOTS = ['power', 'brightness'];

const mapPoints = (link: Link, change: (point: Point) => Point): Link => ({
  ...link,
  command: link.command && change(link.command),
  status: link.status && change(link.status),
  further: link.further?.map(change),
});

function moved(slots: Links, among: string[], home: string): Links {
  const name = among.find((candidate) => slots[candidate]?.command) ?? among.find((candidate) => slots[candidate]);
  const slot = SLOTS.get(home)!;
  // A sensor's slot takes no commands, and a sensor does not come to take any.
  if (!name || slots[home] || Boolean(slots[name]!.command) !== Boolean(slot.commandRole)) return slots;
  const recoded = (point: Point): Point =>
    FLAGS.includes(name) ? { ...point, inverted: undefined, ...slot.convention } : point;
  return { ...slots, [name]: undefined, [home]: mapPoints({ ...slots[name]!, slot }, recoded) };
}

function asType(thing: Thing, type: DeviceType, isVouchedFor: boolean): Thing {
  const [flag = 'power', percent = 'level'] = HOMES[type] ?? [];
  // Most relays at a door send a pulse. Only the owner can say that one holds it open or locked.
  const staysRelay = isGuardedType(type) && thing.slots.power !== undefined && !isVouchedFor;
  const slots = moved(staysRelay ? thing.slots : moved(thing.slots, FLAGS, flag), PERCENTS, percent);
  const keepsMeaning = Object.keys(slots).every((name) => slots[name] === thing.slots[name]);
  const polarity = keepsMeaning && thing.polarity !== 'unknown' ? thing.polarity : slots.lock ? 'unknown' : 'assumed';
  return {
    ...thing,
    type,
    slots,
    polarity,
    isGuess: undefined,
    reason: wording('reason.theOwnersCorrection'),
  };
}

/** Of a lock with a door contact only the bolt turns round, and of a blind also its slats and its two buttons. */
export function flipped(slots: Links): Links {
  const first = DIRECTED.find((name) => slots[name]?.command) ?? DIRECTED.find((name) => slots[name]);
  const names = first === 'position' || first === 'gate' ? ['position', 'gate', 'tilt'] : first ? [first] : [];
  const turned = linksIn(slots)
    .filter(([name]) => names.includes(name))
    .map(([name, link]) => [name, mapPoints(link, (point) => ({ ...point, flipped: !point.flipped || undefined }))]);
  const { open, close } = slots;
  const buttons = open && close && { open: { ...close, slot: open.slot }, close: { ...open, slot: close.slot } };
  return { ...slots, ...(Object.fromEntries(turned) as Links), ...buttons };
}

function polarityOf({ type, slots, polarity, main }: Thing): Polarity {
  const bolt = pointOf(slots.lock);
  if (type === 'lock' && bolt) {
    if (polarity !== 'assumed') return polarity;
    if (hasLabel(bolt, ...LOCKED.split(',')) && hasLabel(bolt, ...UNLOCKED.split(','))) return 'known';
    // Adapters disagree on what true means here. Only the owner's own states can be held to the convention.
    return isOwnTree(main.id) ? 'assumed' : 'unknown';
  }
  const isUnderstood = ['position', 'gate', 'open', 'pulse', 'latch', 'mode'].some((name) => slots[name]?.command);
  return isUnderstood || !isGuardedType(type) ? polarity : 'unknown';
}

/** A thing with the owner's corrections, and with the slots that follow from its type. */
export function settled(found: Thing, { type, inverted }: Corrections): Thing {
  const hasDirection = inverted !== undefined;
  const thing =
    type || (hasDirection && isGuardedType(found.type))
      ? { ...asType(found, type ?? found.type, hasDirection), ...(!type && { reason: found.reason }) }
      : found;
  let slots = inverted ? flipped(thing.slots) : thing.slots;
  const isMoved = slots.position?.command ?? slots.lock?.command ?? slots.gate?.command;
  if (isMoved && thing.type !== 'light')
    slots = Object.fromEntries(linksIn(slots).filter(([name]) => !LAMP_SLOTS.includes(name)));
  for (const capability of CAPABILITIES) {
    const derived = capability.derive?.(slots, thing.type);
    if (derived && Object.keys(derived).length > 0) slots = Object.fromEntries(linksIn({ ...slots, ...derived }));
  }
  const isVouchedFor = hasDirection && (slots.lock ?? slots.gate ?? slots.position) !== undefined;
  return {
    ...thing,
    slots: Object.fromEntries(linksIn(slots)),
    polarity: isVouchedFor ? 'known' : polarityOf({ ...thing, slots }),
  };
}
