import { fold } from '../../common/text.js';
import { canonicalUnit } from '../../common/typed-input.js';
import { lowestOf } from '../../devices/capabilities/heating.js';
import { UNITS } from '../../devices/capabilities/index.js';
import { LOW_BATTERY_PERCENT } from '../../devices/capabilities/upkeep.js';
import type { DeviceType } from '../../devices/model/device-types.js';
import type { Device } from '../../devices/model/device.js';
import { wordList } from '../../devices/slots/flag.js';
import { type Link, type Point, pointOf } from '../../devices/slots/slot.js';
import { NOT_CONNECTED } from '../../devices/status/device-status.js';
import { CATALOG_LANGUAGES, wordingIfAny } from '../../i18n/wording.js';
import type { Coding, Input } from '../../rule-engine/program.js';
import { decoding, isChoice, isFlag } from './codings.js';

/** One field of a device's status, as a script reads it. */
export interface Measure {
  name: string;
  inputs: Input[];
  kind: 'flag' | 'number' | 'text';
  unit?: string;
  /** Set where it is one of several words. */
  choice?: [Link, Point];
}

/** By the field's name in a status: the slots that it is read from. The first that a device has counts. */
const PLAIN_MEASURES: Record<string, string[]> = {
  ...Object.fromEntries(
    `brightness position tilt mode heating boost level volume muted playing title artist jammed cleaning docked tilted motion moving
    temperature humidity illuminance pressure co2 fill flow consumption energy weather battery`
      .split(/\s+/)
      .map((name) => [name, [name]]),
  ),
  color_temperature: ['colorTemperature'],
  target_temperature: ['setpoint'],
  fan_speed: ['fanSpeed'],
  locked: ['lock'],
  open: ['contact', 'gate'],
  alarm: ['smoke', 'leak', 'intrusion'],
  power: ['power'],
};
const UPKEEP = ['battery', 'low_battery', 'offline'];
const MEASURES = [...Object.keys(PLAIN_MEASURES), 'low_battery', 'offline'];

const OTHER_WORDS: Record<string, string> = {
  power: 'on, an, state, switch',
  open: 'contact, Kontakt, geöffnet',
  alarm: 'leak, smoke, wet, Rauch, Wasser',
  motion: 'presence, occupancy, Präsenz',
  target_temperature: 'setpoint, set point, Soll, Sollwert',
  consumption: 'watts, Watt, Verbrauch, power draw',
  humidity: 'Feuchte, Feuchtigkeit',
  illuminance: 'lux',
  low_battery: 'battery low, lowbat',
  offline: 'unreachable, nicht erreichbar',
};

/** What a device stands for where no measure is given. */
const USUAL: Partial<Record<DeviceType, string>> = {
  window: 'open',
  door: 'open',
  contact: 'open',
  gate: 'open',
  motion: 'motion',
  smoke_alarm: 'alarm',
  leak_alarm: 'alarm',
  lock: 'locked',
  blind: 'position',
  light: 'power',
  socket: 'power',
  fan: 'power',
  pump: 'power',
  valve: 'power',
  siren: 'power',
  media: 'playing',
  vacuum: 'cleaning',
};

export function measureNamed(typed: string): string | undefined {
  const word = fold(typed);
  const wordsOf = (name: string): string[] => {
    const words = wordingIfAny(`measure.${name}`);
    return wordList([...CATALOG_LANGUAGES.map((language) => words?.[language]), OTHER_WORDS[name]].join());
  };
  return MEASURES.find((name) => fold(name) === word) ?? MEASURES.find((name) => wordsOf(name).includes(word));
}

export function slotMeasure({ slots }: Device, slot: string, name: string = slot): Measure | undefined {
  const link = slots[slot];
  const point = link?.status ?? (link?.command?.entry.readable ? link.command : undefined);
  if (!link || !point) return undefined;
  const inputs = [point, ...(link.further ?? [])].map((one) => ({ read: one.entry.id, as: decoding(link, one) }));
  if (isFlag(link)) return { name, inputs, kind: 'flag' };
  if (isChoice(link, point)) return { name, inputs, kind: 'text', choice: [link, link.command ?? point] };
  const declared = UNITS.get(name);
  const unit =
    typeof declared === 'object' ? canonicalUnit(pointOf(link).unit ?? pointOf(link).entry.unit ?? '') : declared;
  return { name, inputs, kind: point.entry.valueType === 'string' ? 'text' : 'number', unit: unit || undefined };
}

/** The measure that a field of `set` changes. */
export const measureSetBy = (field: string): string => (field === 'temperature' ? 'target_temperature' : field);

type Bound = Pick<Coding, 'above' | 'atMost'>;

export function boundedInput({ read, as }: Input, bound: Bound): Input {
  return { read, as: { ...as, digits: undefined, ...bound } };
}

/** A flag that is raised while a number is above, or at most, a bound. */
export function bounded(measure: Measure | undefined, name: string, bound: Bound): Measure | undefined {
  const inputs = measure?.inputs.map((input) => boundedInput(input, bound));
  return inputs && { name, kind: 'flag', inputs };
}

function negated({ read, as }: Input): Input {
  const { table = [], otherwise } = as!;
  return {
    read,
    as: { table: table.map(([from, to]) => [from, !to]), otherwise: otherwise === undefined ? undefined : !otherwise },
  };
}

function anyOf(name: string, parts: (Input[] | undefined)[]): Measure | undefined {
  const inputs = parts.flatMap((part) => part ?? []);
  return inputs.length > 0 ? { name, kind: 'flag', inputs } : undefined;
}

/** It gives what `DeviceStatus.values` does, except that a stopped adapter makes no device offline. */
export function measureOf(device: Device, name: string): Measure | undefined {
  const of = (slot: string): Measure | undefined => slotMeasure(device, slot, name);
  const plain = PLAIN_MEASURES[name]?.map(of).find(Boolean);
  if (name === 'locked' && device.polarity === 'unknown') return undefined;
  if (name === 'open' && ['gate', 'window'].includes(device.type))
    return bounded(of('position'), name, { above: 0 }) ?? plain;
  if (name === 'low_battery')
    return anyOf(name, [
      of('lowBattery')?.inputs,
      bounded(of('battery'), name, { atMost: LOW_BATTERY_PERCENT })?.inputs,
    ]);
  if (name === 'offline') {
    const flags = anyOf(name, [of('unreachable')?.inputs, of('reachable')?.inputs.map(negated)]);
    const table = [...NOT_CONNECTED].map((quality): [number, boolean] => [quality, true]);
    return flags && anyOf(name, [flags.inputs, [{ read: device.main.id, quality: true, as: { table } }]]);
  }
  if (name !== 'power' || device.slots.power) return plain;
  const lowest = lowestOf(device.slots);
  return (
    bounded(of('brightness'), name, { above: 0 }) ??
    (lowest === undefined ? undefined : bounded(of('setpoint'), name, { above: lowest }))
  );
}

export function measuresOf(device: Device): string[] {
  return MEASURES.filter((name) => measureOf(device, name));
}

export function usualMeasureOf(device: Device): string | undefined {
  const usual = USUAL[device.type];
  if (usual) return usual;
  const own = measuresOf(device).filter((name) => !UPKEEP.includes(name));
  return own.length === 1 ? own[0] : undefined;
}
