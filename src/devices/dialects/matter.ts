import type { Dialect } from './dialect.js';

/** Paired devices have ioBroker's own roles, with a state for the command and one for the result. */
export const matter: Dialect = {
  adapters: ['matter'],
  hasOpenRoles: true,
  rules: [
    { key: /^SET$/, role: /^switch\.lock$/, slot: 'lock', inverted: true },
    { key: /^ACTUAL$/, role: /^state$/, valueType: 'boolean', slot: 'lock', inverted: true },
    { key: /^OPEN$/, role: /^button$/, slot: 'latch' },
    { key: /^SET$/, role: /^switch$/, slot: 'power' },
    { key: /^TRANSITION_TIME$/, slot: 'fade', toStored: (seconds) => seconds * 1000, resetTo: 0 },
  ],
};
