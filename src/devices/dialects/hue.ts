import type { Dialect } from './dialect.js';

const SENSOR = /^(?:ZLL|ZGP|CLIP|Daylight)/;

/** A sensor's `on` enables it, and its readings are writable switches. */
export const hue: Dialect = {
  adapters: ['hue'],
  unit: /^.+(?=\.[^.]+$)/,
  rules: [
    { key: /^presence$/, slot: 'motion' },
    {
      key: /^lightlevel$/,
      slot: 'illuminance',
      unit: 'lux',
      fromStored: (level) => Math.round(10 ** ((level - 1) / 10_000)),
    },
    { key: /^temperature$/, slot: 'temperature', unit: '°C' },
    { key: /^(?:on|dark|daylight)$/, holder: SENSOR },
    { key: /^on$/, holder: /^switch /, slot: 'power' },
    { key: /^on$/, slot: 'power', type: 'light' },
    { key: /^level$/, slot: 'brightness', switchesOn: true },
    { key: /^bri$/, slot: 'brightness', switchesOn: true },
    { key: /^ct$/, slot: 'colorTemperature' },
    { key: /^hue$/, slot: 'hue' },
    { key: /^sat$/, slot: 'saturation' },
    { key: /^command$/, slot: 'fadeCommand' },
  ],
};
