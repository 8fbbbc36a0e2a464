import type { Dialect } from './dialect.js';

/** Every `celsius`, `power` and `value` is writable, also a measured or a scheduled one. Only `setting` takes commands. */
export const tado: Dialect = {
  adapters: ['tado'],
  unit: /^tado\.\d+\.[^.]+\.(?:Rooms\.)?[^.]+(?=\.)/,
  rules: [
    { key: /^setting\.temperature\.(?:celsius|value)$/, slot: 'setpoint', unit: '°C' },
    { key: /^setting\.power$/, slot: 'power', type: 'thermostat' },
    { key: /^setting\.mode$/, slot: 'mode' },
    { key: /^setting\.fan(?:Speed|Level)$/, slot: 'fanSpeed' },
    { key: /^(?:sensorDataPoints\.inside|outside)Temperature\.(?:celsius|value)$/, slot: 'temperature', unit: '°C' },
    { key: /^sensorDataPoints\.humidity\.percentage$/, slot: 'humidity' },
    { key: /heatingPower\.percentage$/, slot: 'heating' },
    { key: /^(?:link|connection)\.state$/, slot: 'reachable' },
  ],
};
