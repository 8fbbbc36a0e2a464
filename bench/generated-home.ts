import type { Device } from '../src/demo/home/device.js';
import * as homematic from '../src/demo/home/homematic.js';
import * as hue from '../src/demo/home/hue.js';
import * as shelly from '../src/demo/home/shelly.js';
import * as zigbee from '../src/demo/home/zigbee.js';

export const DEVICES_PER_ROOM = 10;
export const METERS_PER_PANEL = 200;
export const PANELS = 5;

export interface GeneratedHome {
  objects: ioBroker.AnyObject[];
  states: Record<string, Partial<ioBroker.State>>;
  rooms: string[];
  /** Each device's name holds a word that occurs nowhere else. */
  devices: { id: string; word: string }[];
}

const wordFor = (index: number): string =>
  `q${String(index)
    .padStart(4, '0')
    .replace(/\d/g, (digit) => 'bcdfghklmn'[Number(digit)]!)}x`;

const MODELS: ((serial: string, word: string) => Device)[] = [
  (serial, word) => homematic.dimmer(serial, `Deckenlampe ${word}`, 40),
  (serial, word) => homematic.thermostat(serial, `Thermostat ${word}`, 20.5, 21),
  (serial, word) => homematic.blind(serial, `Rollladen ${word}`, 100),
  (serial, word) => homematic.windowContact(serial, `Fenster ${word}`, false),
  (serial, word) => zigbee.colourBulb(serial, { de: `Leuchte ${word}`, en: `Lamp ${word}` }, true),
  (serial, word) => zigbee.climateSensor(serial, `Klima ${word}`, 19.5, 80),
  (serial, word) => zigbee.motionSensor(serial, `Bewegung ${word}`),
  (serial, word) => hue.colourLamp(serial, `Stehlampe ${word}`, 50),
  (serial, word) => shelly.plug(serial, `Steckdose ${word}`, true, 12),
  (serial, word) => shelly.dimmer(serial, `Spot ${word}`, false),
];

export const meterId = (index: number): string =>
  `modbus.0.panel${Math.floor(index / METERS_PER_PANEL)}.m${index % METERS_PER_PANEL}`;

export function numberState(_id: string): ioBroker.StateObject {
  return {
    _id,
    type: 'state',
    common: { name: 'Register', type: 'number', role: 'value', read: true, write: true },
    native: {},
  };
}

/** Rooms of ten devices in the demo's styles, and a thousand registers that hold their own index. */
export function generateHome(size: number): GeneratedHome {
  const home: GeneratedHome = { objects: [], states: {}, rooms: [], devices: [] };
  for (let index = 0; index < PANELS * METERS_PER_PANEL; index++) {
    home.objects.push(numberState(meterId(index)));
    home.states[meterId(index)] = { val: index };
  }
  while (home.objects.length < size) {
    const name = `Raum ${wordFor(home.rooms.length).replace('q', 'r')}`;
    const members = MODELS.map((model) => {
      const word = wordFor(home.devices.length);
      const device = model((0xa1_00_00 + home.devices.length).toString(16).toUpperCase(), word);
      home.objects.push(...device.objects);
      Object.assign(home.states, device.states);
      home.devices.push({ id: device.id, word });
      return device.id;
    });
    home.objects.push({ _id: `enum.rooms.r${home.rooms.length}`, type: 'enum', common: { name, members }, native: {} });
    home.rooms.push(name);
  }
  return home;
}
