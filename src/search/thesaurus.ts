import { fold } from '../common/text.js';
import { type DeviceType, DEVICE_TYPES, wordsFor } from '../devices/model/device-types.js';
import { OUTDOORS, ROOM_SYNONYMS } from '../devices/names/places.js';

// Everything here works on folded text.

const listed = (text: string): string[] => text.split(',').map(fold);

export const FILLERS: ReadonlySet<string> = new Set(
  fold(`
    der die das den dem des ein eine einen einer eines im in am an auf vom von für beim bei zum zur mit und ist sind es
    wie was wo welche welcher welches viel hoch mein meine meinen meiner meinem unser unsere unserem alle bitte zeig zeige
    mir noch gerade aktuell aktuelle aktueller jetzt hat gibt suche finde mach schalte verbraucht
    the a of at on for from with and to is are it s what where which how much does do has there my our all please show
    me find now currently still turn use uses`).split(' '),
);

/** These may be part of a name, so they are dropped only where nothing is found with them. */
export const ASIDES: ReadonlySet<string> = new Set(
  'heute gestern morgen wert status zustand gerat today yesterday tomorrow value state device'.split(' '),
);

/** What people call the value of a slot. */
const SLOT_WORDS: Record<string, string> = {
  power: 'Schalter, schalten, switch',
  brightness: 'Helligkeit, dimmen, Dimmer, brightness, dim',
  rgb: 'Farbe, color, colour',
  hue: 'Farbe, color, colour',
  colorTemperature: 'Farbtemperatur, Weißton, color temperature, colour temperature',
  position: 'Position, Höhe, Stellung, height',
  tilt: 'Lamellen, Lamelle, Neigung, tilt, slats',
  mode: 'Modus, Betriebsart, mode',
  setpoint:
    'Solltemperatur, Sollwert, soll, Zieltemperatur, Wunschtemperatur, setpoint, set point, target, target temperature, set temperature',
  volume: 'Lautstärke, volume',
  muted: 'stumm, mute, muted',
  lock: 'abgeschlossen, verriegelt, locked, unlocked',
  contact: 'offen, geöffnet, geschlossen, open, opened, closed',
  motion: 'Bewegung, Anwesenheit, Präsenz, motion, movement, presence, occupancy',
  smoke: 'Rauch, Feuer, smoke, fire',
  leak: 'Leck, Wasseralarm, leak, flood',
  temperature: 'Temperatur, Isttemperatur, Raumtemperatur, warm, kalt, Grad, temperature, temp, cold, room temperature',
  humidity: 'Luftfeuchtigkeit, Luftfeuchte, Feuchtigkeit, Feuchte, feucht, humidity, humid',
  illuminance: 'Helligkeit, Lichtstärke, Lux, hell, illuminance, brightness, light level',
  pressure: 'Luftdruck, Druck, pressure',
  consumption: 'Leistung, Verbrauch, Stromverbrauch, Strom, Watt, power, consumption, watts, wattage, usage',
  energy: 'Energie, Verbrauch, Stromverbrauch, Zählerstand, kWh, energy, consumption, usage, meter reading',
  reachable: 'erreichbar, online, offline, reachable, available',
  unreachable: 'erreichbar, online, offline, reachable, unreachable',
  battery: 'Batterie, Akku, Batteriestand, Akkustand, Ladestand, battery, battery level',
  lowBattery: 'Batterie, Akku, battery',
};

/** Where the words that select a type of device also name its values, or other things. */
const TYPE_WORDS: Partial<Record<DeviceType, string>> = {
  climate: 'Klima, Thermometer, Fühler, Sensor, Temperatursensor, Klimasensor, climate',
  socket: 'Steckdose, Stecker, Zwischenstecker, socket, plug, outlet',
  motion: 'Bewegungsmelder, Präsenzmelder, motion sensor, motion detector',
  smoke_alarm: 'Rauchmelder, Feuermelder, smoke detector, smoke alarm',
  leak_alarm: 'Wassermelder, Wassersensor, leak sensor, water sensor',
  window: 'Fenster, Fensterkontakt, Fenstersensor, window, window sensor, window contact',
  door: 'Tür, Türkontakt, Türsensor, door, door sensor, door contact',
  meter: 'Zähler, Stromzähler, meter',
};

/** Parts of names. */
const NAME_WORDS = [
  'Decke, Decken, ceiling',
  'Stehlampe, floor lamp',
  'Wand, wall',
  'Tisch, table',
  'Schreibtisch, desk',
  'Spiegel, mirror',
  'Haustür, Eingangstür, front door',
  'Fernseher, TV, television',
  'Kühlschrank, fridge, refrigerator',
  'Gefrierschrank, Gefriertruhe, Tiefkühltruhe, freezer',
  'Waschmaschine, washer, washing machine',
  'Trockner, dryer',
  'Spülmaschine, Geschirrspüler, dishwasher',
  'Kaffee, coffee',
  'Kaffeemaschine, coffee maker, coffee machine',
  'Ertrag, Erzeugung, yield, production',
  'Wetter, weather',
  'Regen, Niederschlag, rain, precipitation',
  'PC, Computer, Rechner',
  'Wasser, water',
  'Solar, PV, Photovoltaik',
  'Beschattung, shading, Rollladen, Rolladen, Rollo, Jalousie, Raffstore, blind, shutter',
  'Sicherheit, security',
  'Spannung, voltage',
  'Signal, Empfang, Signalstärke, RSSI, link quality, signal strength',
  'Urlaub, Ferien, holiday, vacation',
  'links, left',
  'rechts, right',
];

const typeWords = (type: DeviceType): string[] => (TYPE_WORDS[type] ? listed(TYPE_WORDS[type]) : wordsFor(type));
const GROUPS = [
  ...Object.values(SLOT_WORDS).map(listed),
  ...DEVICE_TYPES.map(typeWords),
  ...NAME_WORDS.map(listed),
  ...ROOM_SYNONYMS,
  [...OUTDOORS, 'garten', 'garden'],
];

const joined = (phrase: string): string => phrase.replaceAll(' ', '');
const PHRASES = GROUPS.flat().filter((word) => word.includes(' '));
const PHRASE = new RegExp(`\\b(?:${PHRASES.join('|')})\\b`, 'g');

const SYNONYMS = new Map<string, string[]>();
for (const group of GROUPS.map((words) => words.map(joined)))
  for (const word of group) SYNONYMS.set(word, [...(SYNONYMS.get(word) ?? []), ...group]);

/** "living room" is one word here, so that it can have synonyms. */
export function withPhrasesJoined(text: string): string {
  return text.replace(PHRASE, joined);
}

export function knownWords(): Iterable<string> {
  return SYNONYMS.keys();
}

export function synonymsOf(word: string): string[] {
  return SYNONYMS.get(word) ?? [];
}

export function textOfSlot(slot: string): string {
  return listed(SLOT_WORDS[slot] ?? '')
    .map(joined)
    .join(' ');
}

export function textOfType(type: DeviceType): string {
  return typeWords(type).map(joined).join(' ');
}
