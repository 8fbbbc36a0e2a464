import type { Wording } from '../../i18n/wording.js';
import type { DeviceType } from '../model/device-types.js';
import type { Readings } from '../slots/readings.js';
import type { Links, Slot, Value, Write } from '../slots/slot.js';

/** What a caller asks of a device, by the names in `set`: understood, but not yet fitted to a device. */
export type RequestedValues = Readonly<Record<string, unknown>>;

/** One field of `set`. */
export interface Setting<Wanted = unknown> {
  /** For the tool's schema. */
  help: string;
  types: ('string' | 'number' | 'boolean')[];
  /** Undefined where the typed value asks for nothing. */
  parse(typed: Value, name: string): Wanted | undefined;
  isOffered(slots: Links): boolean;
  /** `planned` holds the writes of the fields before it. What is returned follows them. */
  plan(wanted: Wanted, now: Readings, requested: RequestedValues, planned: Write[]): Write[];
  /** For a field that qualifies the others: turns all their writes into the final ones. */
  wrap?(wanted: Wanted, now: Readings, writes: Write[]): Write[];
}

/** One value of `set.action`. */
export interface Action {
  /** Other words for it, in German and English. */
  words: string;
  /** The ways to do it, best first: a slot and its value. */
  ways: [slot: string, value?: Value][];
}

/** How a value reads on a page: the words for a flag's yes and no, or the word before a number. */
export type Words = { yes: Wording; no?: Wording } | { before: Wording };

/** One thing that devices can do or tell, whatever drives them. */
export interface Capability {
  slots?: Record<string, Slot>;
  /** Slots that follow from those that were recognised, such as a thermostat's power from its modes. */
  derive?(slots: Links, type: DeviceType): Links;
  settings?: Record<string, Setting>;
  actions?: Record<string, Action>;
  read?(now: Readings): Record<string, Value | undefined>;
  /** By the name of a value: its unit, or the slot whose state has it. */
  units?: Record<string, string | { of: string }>;
  /** The slots that make up how the device is now, for a scene to keep. */
  keeps?(now: Readings): string[];
  words?: Record<string, Words>;
}

export const takes =
  (...names: string[]) =>
  (slots: Links): boolean =>
    names.some((name) => slots[name]?.command !== undefined);
