import type { Dialect } from './dialect.js';

/** Only the covers are known, whose closure counts how far they are closed. */
export const tahoma: Dialect = {
  adapters: ['tahoma'],
  unit: /^tahoma\.\d+\.devices\.[^.]+(?=\.)/,
  hasOpenRoles: true,
  rules: [
    { key: /^states\.core:ClosureState$/, slot: 'position', inverted: true },
    { key: /^states\.core:TargetClosureState$/ },
    { key: /^commands\.stop$/, slot: 'stop' },
  ],
};
