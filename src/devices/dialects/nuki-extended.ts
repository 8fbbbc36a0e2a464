import type { Dialect } from './dialect.js';

const OPENER = /^ELECTRIC STRIKE ACTUATION$/;

/** `state.locked` is already true while the bolt moves, so the lock's own state is the one to read. */
export const nukiExtended: Dialect = {
  adapters: ['nuki-extended'],
  unit: /^nuki-extended\.\d+\.(?:smartlocks|openers|smartdoors)\.[^.]+(?=\.)/,
  rules: [
    { key: /^_ACTION$/, label: OPENER, presses: { latch: 3 }, type: 'lock' },
    { key: /^_ACTION$/, slot: 'lock', yes: [2], no: [1], presses: { latch: 3 }, echoes: true },
    { key: /^state\.lockState$/, label: /^LOCKED$/, slot: 'lock', yes: [1], no: [3, 5, 6] },
    { key: /^state\.doorState$/, slot: 'contact', yes: [3], no: [2] },
    { key: /^state\.batteryChargeState$/, slot: 'battery', unit: '%' },
    { key: /^state\.batteryCritical$/, slot: 'lowBattery', side: 'status' },
    { key: /^(?:state\.(?:locked|closed)|_ACTION\..+|config\..+|advancedConfig\..+)$/ },
    { key: /^(?:state|info)\./ },
  ],
};
