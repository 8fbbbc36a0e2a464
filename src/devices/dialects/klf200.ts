import type { Dialect } from './dialect.js';

const POSITION = /^(?:target|current)Position$/;

/** The role of a product's channel says what it is. Most drives count how far they are closed. */
export const klf200: Dialect = {
  adapters: ['klf200'],
  unit: /^klf200\.\d+\.(?:products|groups)\.[^.]+(?=\.)/,
  rules: [
    { key: POSITION, holder: /^opener\./, slot: 'position', inverted: true, type: 'gate' },
    { key: POSITION, holder: /^lock/, slot: 'opaque', side: 'status', type: 'lock' },
    { key: POSITION, holder: /^window/, slot: 'position', type: 'window' },
    { key: POSITION, holder: /^(?:blind|shutter|track)/, slot: 'position', inverted: true },
    { key: POSITION, holder: /^light/, slot: 'brightness' },
    { key: POSITION, holder: /^switch/, slot: 'power', yes: [100], no: [0] },
    { key: /^stop$/, holder: /^(?:opener|window|blind|shutter|track)/, slot: 'stop' },
    { key: /^runStatus$/, slot: 'moving', yes: [2] },
  ],
};
