import type { Entry } from '../../catalog/entry.js';

/** What a state is to its device. An `…Actual` slot reports the result of commands to the slot it is named after. */
export type Slot =
  | 'power'
  | 'powerActual'
  | 'brightness'
  | 'brightnessActual'
  | 'colorTemperature'
  | 'rgb'
  | 'rgbw'
  | 'red'
  | 'green'
  | 'blue'
  | 'white'
  | 'hue'
  | 'saturation'
  | 'cie'
  | 'position'
  | 'positionActual'
  | 'gate'
  | 'open'
  | 'close'
  | 'stop'
  | 'setpoint'
  | 'mode'
  | 'boost'
  | 'volume'
  | 'lock'
  | 'lockActual'
  | 'level'
  | 'playing'
  | 'temperature'
  | 'humidity'
  | 'illuminance'
  | 'pressure'
  | 'co2'
  | 'fill'
  | 'motion'
  | 'contact'
  | 'alarm'
  | 'watts'
  | 'energy'
  | 'battery'
  | 'lowBattery'
  | 'unreachable'
  | 'reachable';

export type Slots = Partial<Record<Slot, Entry>>;

/** What the type detector found in one part of a physical thing. */
export interface Fragment {
  /** The detector's type, such as `rgbSingle`. */
  detected: string;
  /** The state that makes it what it is. */
  main: Entry;
  slots: Slots;
  /** States that the detector names but no slot takes, by the detector's name. */
  others: Record<string, Entry>;
  /** The channel, or other branch, that holds it. */
  partId: string;
  /** Set where one branch holds several things: the words that tell this one's states from the others'. */
  stem?: string;
  /** Further channels that drive or report the same output. */
  twinIds: string[];
}

/** One physical thing, as its owner would name it. */
export interface Device extends Pick<Fragment, 'detected' | 'main' | 'slots' | 'others'> {
  id: string;
  /** The coarser type that tools speak of, such as `light`. */
  type: string;
  /** The object whose name it bears. */
  namedBy: Entry;
  /** Tells apart the outputs of one device that have no names of their own. */
  nameSuffix: string;
  /** Folded, between bars: the names it is shown by or spoken to with, then those of its other parts. */
  nameText: string;
  otherNameText: string;
  spokenNames: string[];
  /** The objects through which it can be assigned to a room or function. */
  scope: string[];
  rooms: string[];
  functions: string[];
}

export function slotEntries(slots: Slots): [Slot, Entry][] {
  return Object.entries(slots) as [Slot, Entry][];
}

export function pickSlots(slots: Slots, keeps: (slot: Slot, entry: Entry) => boolean): Slots {
  return Object.fromEntries(slotEntries(slots).filter(([slot, entry]) => keeps(slot, entry)));
}
