import type { Dialect } from './dialect.js';

const BLIND = /^blind |Window covering/;
const LAMP = /^(?:light|group) (?!Configuration tool|Range extender|Warning device)/;

/** The adapter describes a state by its key alone, so a lock and a blind have the states of a dimmer. */
export const deconz: Dialect = {
  adapters: ['deconz'],
  rules: [
    { key: /^on$/, holder: /Door Lock/, slot: 'lock' },
    { key: /^lockstate$/, slot: 'lock', side: 'status' },
    { key: /^(?:level|bri|transitiontime)$/, holder: /Door Lock/ },
    { key: /^alert$/, holder: /Warning device/, slot: 'power', yes: ['lselect'], no: ['none'], type: 'siren' },

    { key: /^lift$/, slot: 'position', inverted: true },
    { key: /^tilt$/, holder: BLIND, slot: 'tilt', inverted: true },
    { key: /^stop$/, holder: BLIND, slot: 'stop' },
    { key: /^(?:on|open|bri|level|sat)$/, holder: BLIND },

    { key: /^on$/, holder: LAMP, slot: 'power' },
    { key: /^level$/, holder: LAMP, beside: /^bri$/, slot: 'brightness' },
    { key: /^ct$/, holder: LAMP, slot: 'colorTemperature', unit: 'mired', range: [140, 650] },
    { key: /^hue$/, holder: LAMP, slot: 'hue' },
    { key: /^sat$/, holder: LAMP, slot: 'saturation' },
    { key: /^colormode$/, slot: 'showsWhite', side: 'status' },
    { key: /^transitiontime$/, holder: LAMP, slot: 'fade', resetTo: 0 },

    { key: /^heatsetpoint$/, slot: 'setpoint' },
  ],
};
