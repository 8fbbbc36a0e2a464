import type { Dialect } from './dialect.js';

const player = (key: string): RegExp => new RegExp(`^Player\\.${key}$`);

export const alexa2: Dialect = {
  adapters: ['alexa2'],
  unit: /^alexa2\.\d+\.(?:Echo-Devices|Smart-Home-Devices)\.[^.]+(?=\.)/,
  rules: [
    { key: /^lockState$/, slot: 'lock' },
    { key: /^armState$/, slot: 'mode', type: 'alarm_system' },
    { key: /^burglaryAlarm$/, slot: 'intrusion' },
    { key: /^GarageDoor-Position-mode$/, slot: 'gate', yes: ['Position.Up'], no: ['Position.Down'] },
    { key: /^Blind-(?:Lift|Position)-rangeValue$/, slot: 'position' },
    { key: /^Fan-Speed-rangeValue$/, slot: 'fanSpeed' },
    { key: /^powerState$/, slot: 'power' },
    { key: /^brightness$/, slot: 'brightness' },
    { key: /^targetSetpoint$/, slot: 'setpoint' },
    { key: /^thermostatMode$/, slot: 'mode' },
    { key: /^color/ },

    { key: player('volume'), slot: 'volume' },
    { key: player('currentState'), slot: 'playing' },
    { key: player('controlPlay'), slot: 'play' },
    { key: player('controlPause'), slot: 'pause' },
    { key: player('controlNext'), slot: 'next' },
    { key: player('controlPrevious'), slot: 'previous' },
    { key: player('currentTitle'), slot: 'title' },
    { key: player('currentArtist'), slot: 'artist' },
    { key: player('muted'), slot: 'muted' },
  ],
};
