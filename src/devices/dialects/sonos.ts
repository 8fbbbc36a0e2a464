import type { Dialect } from './dialect.js';

export const sonos: Dialect = {
  adapters: ['sonos'],
  unit: /^sonos\.\d+\.root\.[^.]+(?=\.)/,
  rules: [
    { key: /^volume$/, slot: 'volume' },
    { key: /^state_simple$/, slot: 'playing' },
    { key: /^muted$/, slot: 'muted' },
    { key: /^play$/, slot: 'play' },
    { key: /^pause$/, slot: 'pause' },
    { key: /^next$/, slot: 'next' },
    { key: /^prev$/, slot: 'previous' },
  ],
};
