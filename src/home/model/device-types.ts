import { fold } from '../../common/text.js';

interface DeviceType {
  type: string;
  /** The detector's types that it covers. */
  detected: string[];
  /** What people call it, in German and English, singular and plural. */
  words: string;
}

// In order of precedence: where one part looks like several things, it is the first of them.
const ACTUATORS: DeviceType[] = [
  { type: 'vacuum', detected: ['vacuumCleaner'], words: 'vacuum vacuums staubsauger saugroboter' },
  { type: 'lock', detected: ['lock'], words: 'lock locks schloss schlösser türschloss' },
  {
    type: 'thermostat',
    detected: ['airCondition', 'thermostat'],
    words: 'thermostat thermostats thermostate heating heater radiator heizung heizungen heizkörper klimaanlage',
  },
  { type: 'gate', detected: ['gate'], words: 'gate gates tor tore garagentor' },
  {
    type: 'blind',
    detected: ['blind', 'blindButtons'],
    words: 'blind blinds shutter shutters cover rollladen rollläden rolladen rollo rollos jalousie jalousien',
  },
  { type: 'media', detected: ['media', 'volume', 'volumeGroup'], words: 'media speaker speakers player lautsprecher' },
  { type: 'fan', detected: ['airPurifier', 'fan'], words: 'fan fans purifier lüfter ventilator luftreiniger' },
  {
    type: 'light',
    detected: ['rgbwSingle', 'rgbSingle', 'hue', 'rgb', 'cie', 'ct', 'dimmer', 'light'],
    words: 'light lights lamp lamps lighting licht lichter lampe lampen leuchte leuchten beleuchtung',
  },
  { type: 'pump', detected: ['pump'], words: 'pump pumps pumpe pumpen' },
  {
    type: 'socket',
    detected: ['socket'],
    words: 'socket sockets plug plugs outlet outlets switch switches steckdose steckdosen schalter',
  },
];

const SENSORS: DeviceType[] = [
  { type: 'smoke_alarm', detected: ['fireAlarm', 'coAlarm'], words: 'smoke fire rauchmelder feuermelder' },
  { type: 'leak_alarm', detected: ['floodAlarm'], words: 'leak flood wassermelder' },
  { type: 'window', detected: ['window', 'windowTilt'], words: 'window windows fenster' },
  { type: 'door', detected: ['door'], words: 'door doors tür türen' },
  { type: 'contact', detected: ['contact'], words: 'contact contacts kontakt kontakte' },
  { type: 'motion', detected: ['motion'], words: 'motion presence bewegung bewegungsmelder' },
  {
    type: 'climate',
    detected: ['weatherCurrent', 'airQuality', 'temperature', 'humidity', 'pressure'],
    words: 'climate temperature thermometer humidity klima temperatur luftfeuchtigkeit',
  },
  { type: 'meter', detected: ['electricity'], words: 'meter meters energy zähler stromzähler' },
  { type: 'sensor', detected: ['illuminance', 'fillLevel', 'flow'], words: 'sensor sensors sensoren' },
];

// These count only for a thing of which nothing better is known.
const LAST_RESORTS: DeviceType[] = [
  { type: 'camera', detected: ['camera'], words: 'camera cameras kamera kameras' },
  { type: 'slider', detected: ['percentage', 'slider'], words: 'slider regler' },
  { type: 'button', detected: ['buttonSensor'], words: 'button buttons remote taster fernbedienung' },
  { type: 'other', detected: ['info'], words: 'other' },
];

const ALL = [...ACTUATORS, ...SENSORS, ...LAST_RESORTS];
const BY_DETECTED = new Map(ALL.flatMap((type) => type.detected.map((detected) => [detected, type] as const)));
const PRECEDENCE = [...BY_DETECTED.keys()];
const WORDS = new Map(ALL.map(({ type, words }) => [type, fold(words).split(' ')]));

export const DEVICE_TYPES = ALL.map(({ type }) => type);
export const USEFUL_DETECTED = PRECEDENCE.filter((detected) => detected !== 'info');

export function typeOf(detected: string): string {
  return BY_DETECTED.get(detected)?.type ?? 'other';
}

export function classOf(detected: string): 'actuator' | 'sensor' | 'lastResort' {
  const type = BY_DETECTED.get(detected)!;
  return ACTUATORS.includes(type) ? 'actuator' : SENSORS.includes(type) ? 'sensor' : 'lastResort';
}

export function byPrecedence(a: { detected: string }, b: { detected: string }): number {
  return PRECEDENCE.indexOf(a.detected) - PRECEDENCE.indexOf(b.detected);
}

export function wordsFor(type: string): string[] {
  return WORDS.get(type) ?? [];
}

/** A test for the devices that a typed type means: one of ours, a word for one, or one of the detector's. */
export function typeFilter(
  typed: string,
): ((device: { type: string; detected: string; slots: object }) => boolean) | undefined {
  const word = fold(typed);
  if (/^dimmers?$/.test(word)) return ({ type, slots }) => type === 'light' && 'brightness' in slots;
  if (wordsFor('sensor').includes(word)) return ({ detected }) => classOf(detected) === 'sensor';
  const type = DEVICE_TYPES.find((candidate) => fold(candidate) === word || wordsFor(candidate).includes(word));
  if (type) return (device) => device.type === type;
  const detected = PRECEDENCE.find((candidate) => fold(candidate) === word);
  return detected ? (device): boolean => device.detected === detected : undefined;
}
