import { fold } from '../../common/text.js';

// In order of precedence: where one part looks like several things, it is the first of them.
const ACTUATORS = {
  alarm_system: 'alarmanlage alarmanlagen',
  lock: 'lock locks schloss schlösser türschloss türschlösser',
  gate: 'gate gates tor tore garagentor garagentore',
  vacuum: 'vacuum vacuums staubsauger saugroboter',
  thermostat:
    'thermostat thermostats thermostate heating heater heaters radiator radiators heizung heizungen heizkörper klimaanlage',
  blind:
    'blind blinds shutter shutters cover covers rollladen rollläden rolladen rolläden rollo rollos jalousie jalousien',
  media: 'media speaker speakers player music musik lautsprecher radio',
  fan: 'fan fans purifier lüfter ventilator ventilatoren luftreiniger',
  light: 'light lights lamp lamps lighting licht lichter lampe lampen leuchte leuchten beleuchtung',
  siren: 'siren sirens sirene sirenen',
  valve: 'valve valves ventil ventile',
  pump: 'pump pumps pumpe pumpen',
  socket: 'socket sockets plug plugs outlet outlets switch switches steckdose steckdosen schalter',
};

const SENSORS = {
  smoke_alarm: 'smoke fire rauchmelder feuermelder',
  leak_alarm: 'leak flood wassermelder',
  window: 'window windows fenster',
  door: 'door doors tür türen',
  contact: 'contact contacts kontakt kontakte',
  motion: 'motion presence bewegung bewegungsmelder',
  climate: 'climate temperature temperatures thermometer humidity klima temperatur temperaturen luftfeuchtigkeit',
  meter: 'meter meters energy zähler stromzähler',
  sensor: 'sensor sensors sensoren',
};

// These count only for a thing of which nothing better is known.
const LAST_RESORTS = {
  camera: 'camera cameras kamera kameras',
  slider: 'slider regler',
  button: 'button buttons remote taster fernbedienung',
  variable: 'variable variables variablen',
  other: 'other',
};

const ALL = { ...ACTUATORS, ...SENSORS, ...LAST_RESORTS };
const WORDS = new Map(Object.entries(ALL).map(([type, words]) => [type, fold(words).split(' ')]));

export type DeviceType = keyof typeof ALL;
export const DEVICE_TYPES = Object.keys(ALL) as DeviceType[];

export function classOf(type: DeviceType): 'actuator' | 'sensor' | 'lastResort' {
  return type in ACTUATORS ? 'actuator' : type in SENSORS ? 'sensor' : 'lastResort';
}

export function isGuardedType(type: DeviceType | undefined): boolean {
  return type === 'lock' || type === 'gate' || type === 'alarm_system';
}

export function byPrecedence(a: DeviceType, b: DeviceType): number {
  return DEVICE_TYPES.indexOf(a) - DEVICE_TYPES.indexOf(b);
}

export function wordsFor(type: string): string[] {
  return WORDS.get(type) ?? [];
}

/** The type that a word means, in German or English. */
export function typeNamed(typed: string): DeviceType | undefined {
  const word = fold(typed);
  return DEVICE_TYPES.find((type) => fold(type) === word || wordsFor(type).includes(word));
}
