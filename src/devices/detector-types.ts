import { fold } from '../common/text.js';
import { classOf, type DeviceType, typeNamed, wordsFor } from './model/device-types.js';
import type { Device } from './model/device.js';

type Typed = Pick<Device, 'type' | 'slots'>;

/** By our type, the names that ioBroker's type detector has for it, each with the slot that tells it from the next. */
const DETECTOR_TYPES: Record<DeviceType, string> = {
  alarm_system: 'info',
  lock: 'lock',
  gate: 'gate',
  vacuum: 'vacuumCleaner',
  thermostat: 'airCondition:fanSpeed thermostat',
  blind: 'blind:position blindButtons',
  media: 'media:playing media:play volume volumeGroup',
  fan: 'fan airPurifier',
  light: 'rgbwSingle:rgbw rgbSingle:rgb hue:hue rgb:red cie:cie ct:colorTemperature dimmer:brightness light',
  siren: 'socket',
  valve: 'socket',
  pump: 'pump',
  socket: 'socket',
  smoke_alarm: 'fireAlarm coAlarm',
  leak_alarm: 'floodAlarm',
  window: 'windowTilt:tilted window',
  door: 'door',
  contact: 'contact',
  motion: 'motion',
  climate: 'weatherCurrent:weatherIcon airQuality:co2 temperature:temperature humidity:humidity pressure',
  meter: 'electricity',
  sensor: 'illuminance:illuminance fillLevel:fill flow',
  camera: 'camera',
  slider: 'slider percentage',
  button: 'buttonSensor',
  variable: 'socket',
  other: 'info',
};

const CHOICES = new Map(
  Object.entries(DETECTOR_TYPES).map(([type, names]) => [type, names.split(' ').map((name) => name.split(':'))]),
);

/** The type under which `list_devices` has always given a device. */
export function detectorTypeOf({ type, slots }: Typed): string {
  if (type === 'slider' && slots.level?.command?.entry.unit === '%') return 'percentage';
  return CHOICES.get(type)!.find(([, slot]) => !slot || slots[slot])![0]!;
}

/** A test for the devices that a typed type means: one of ours, a word for one, or one of the detector's. */
export function typeFilter(typed: string): ((device: Typed) => boolean) | undefined {
  const word = fold(typed).replace(/^(?:alle?|the|die) /, '');
  if (/^dimmers?$/.test(word)) return ({ type, slots }) => type === 'light' && 'brightness' in slots;
  if (wordsFor('sensor').includes(word)) return ({ type }) => classOf(type) === 'sensor';
  const own = typeNamed(word);
  if (own) return ({ type }) => type === own;
  const isDetectorType = [...CHOICES.values()].flat().some(([name]) => fold(name!) === word);
  return isDetectorType ? (device): boolean => fold(detectorTypeOf(device)) === word : undefined;
}
