import type { Dialect } from './dialect.js';

const BLIND = /^blindsopen$/;

export const fritzdect: Dialect = {
  adapters: ['fritzdect'],
  rules: [
    { key: /^tsoll$/, slot: 'setpoint' },
    // Mode 2 opens the valve fully, whatever the temperature, so "on" is the automatic mode.
    { key: /^hkrmode$/, slot: 'power', yes: [0, 2], no: [1] },
    { key: /^boostactive$/, slot: 'boost' },
    { key: /^tist$/, slot: 'temperature' },
    { key: /^celsius$/, without: /^tist$/, slot: 'temperature' },
    { key: /^rel_humidity$/, slot: 'humidity' },
    { key: /^lasttarget$/ },

    { key: /^levelpercentage$/, beside: BLIND, slot: 'position', inverted: true },
    { key: BLIND, slot: 'open' },
    { key: /^blindsclose$/, slot: 'close' },
    { key: /^blindsstop$/, slot: 'stop' },

    { key: /^state$/, writable: true, slot: 'power' },
    { key: /^levelpercentage$/, slot: 'brightness' },
    { key: /^temperature$/, writable: true, slot: 'colorTemperature' },
    { key: /^unmapped_hue$/, slot: 'hue', range: [0, 360] },
    { key: /^unmapped_saturation$/, slot: 'saturation' },
    { key: /^current_mode$/, slot: 'showsWhite', yes: [4] },
    { key: /^power$/, slot: 'consumption' },
    { key: /^energy$/, slot: 'energy' },
    // A contact, a motion detector and a smoke detector have the same objects. The owner can correct the type.
    { key: /^state$/, without: BLIND, slot: 'contact' },
  ],
};
