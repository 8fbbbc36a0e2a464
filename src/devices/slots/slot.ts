import type { Entry } from '../../catalog/entry.js';
import type { Wording } from '../../i18n/wording.js';
import type { DeviceType } from '../model/device-types.js';

/** A value in people's terms: percent open, kelvin, locked. */
export type Value = string | number | boolean;

/** How one state spells its values, where its object does not say so or says it wrongly. */
export interface Coding {
  /** A flag's true means no; a percentage's maximum is 0 %. The labels of a flag outrank this. */
  inverted?: boolean;
  range?: [number, number];
  unit?: string;
  /** For a state that has none of its own. */
  labels?: Record<string, string>;
  /** A flag's stored values or labels. The first of each is the one to write. With one list, all else is the opposite. */
  yes?: Value[];
  no?: Value[];
  /** The value or label that presses a button. */
  press?: Value;
  /** For a scale that is not linear, or has a gap. */
  toStored?: (value: number) => number;
  fromStored?: (stored: number) => number;
  /** The adapter acknowledges a command by itself, whatever the device does. */
  echoes?: boolean;
  /** Writing a level switches the lamp on, and its switch would first go to full brightness. */
  switchesOn?: boolean;
  /** An option that stays in force, with the value that turns it off. */
  resetTo?: number;
  /** Nothing says which end of the scale is open, so the ends are reached by name where they can be. */
  isUnsure?: boolean;
  /** It takes effect only with the next command to this other slot. */
  sentWith?: string;
  /** The adapter creates it whether or not such a sensor is plugged in. */
  isAddOn?: boolean;
  /** Where a colour wheel has its white. */
  white?: number;
}

export interface Point extends Coding {
  entry: Entry;
  /** The owner's correction, which turns round whatever else is known. */
  flipped?: boolean;
}

export interface Codec {
  takes(entry: Entry): boolean;
  /** Undefined for a stored value that says nothing, such as "unknown". */
  decode(point: Point, stored: Value): Value | undefined;
  /** `sample` is a value that the state has held, and tells its spelling or unit where nothing else does. */
  encode(point: Point, value: Value, sample?: ioBroker.StateValue): ioBroker.StateValue;
  /** The texts that it understands in a state without labels. */
  words?: string[];
  /** The stored values for 0 % and 100 %, where it reads the state as a percentage. */
  endsOf?(point: Point): [number, number] | undefined;
  /** Whether a report is the value that was asked for. Devices round. */
  agrees(point: Point, asked: Value, reported: Value): boolean;
}

/** A slot, and the value that it should come to report. Without one, any change counts. */
export type Aim = [slot: string, value?: Value];

/** One thing that a device can be told or can report. */
export interface Slot {
  codec: Codec;
  /** The roles by which any adapter's state is recognised. A read-only state with a command's role is a status. */
  commandRole?: RegExp;
  statusRole?: RegExp;
  /** What ioBroker's convention says about the states with these roles. */
  convention?: Coding;
  /** What a thing with this slot is, unless it has a more telling one. */
  makes?: DeviceType;
  /** It makes a device although it takes no commands. */
  reportsAlone?: true;
  /** Of several status states, any one that is raised raises it. */
  collects?: true;
  /** Where a command shows its effect, best first. By default that is the slot's own status. */
  aims?: (value: Value) => Aim[];
  /** It only qualifies the next command, so nothing reports it and nothing takes it back. */
  isQualifier?: true;
  /** One command there can change anything about the device. */
  setsAll?: true;
  /** It passes through the values in between on its way. */
  travels?: true;
  /** What a command means, for the person who approves it. */
  meaning?: (value: Value) => Wording;
}

/** The states behind one slot of one device. Without `status`, the command state reports as well. */
export interface Link {
  slot: Slot;
  command?: Point;
  status?: Point;
  further?: Point[];
}

export type Links = Readonly<Record<string, Link | undefined>>;

export interface Write {
  entry: Entry;
  value: ioBroker.StateValue;
  /** The writes that it stands for, where an adapter takes several in one command. */
  carries?: Write[];
}

export function linksIn(links: Links): [name: string, link: Link][] {
  return Object.entries(links).filter((pair): pair is [string, Link] => pair[1] !== undefined);
}

export function pointsOf({ command, status, further = [] }: Link): Point[] {
  return [command, status, ...further].filter((point) => point !== undefined);
}

export function statesIn(links: Links): Entry[] {
  const states = new Set<Entry>();
  for (const [, link] of linksIn(links)) for (const { entry } of pointsOf(link)) states.add(entry);
  return [...states];
}

/** The state whose object describes the slot: its unit, range and labels. */
export function pointOf(link: Link): Point;
export function pointOf(link: Link | undefined): Point | undefined;
export function pointOf(link: Link | undefined): Point | undefined {
  return link?.command ?? link?.status;
}
