import type { Dialect } from './dialect.js';

const ANY = { role: /^variable$/ };
const topic = (pattern: string): RegExp => new RegExp(`(?:^|\\.)${pattern}$`);

function swap(id: string, from: RegExp, to: string): string | undefined {
  return from.test(id) ? id.replace(from, to) : undefined;
}

/**
 * The adapter mirrors topics as writable states without a role, and acknowledges what it publishes. These are the
 * conventions of Tasmota and ESPHome. States that the owner gave a role count by that.
 */
export const mqtt: Dialect = {
  adapters: ['mqtt', 'mqtt-client'],
  hasOpenRoles: true,
  keyOf: ({ id }) => id.split('.').slice(2).join('.'),
  statusOf: (id) => swap(id, /\.cmnd\./, '.stat.'),
  reportsFor: (id) => swap(id, /\.stat\./, '.cmnd.'),
  rules: [
    { ...ANY, key: topic('lock\\.[^.]+\\.command'), slot: 'lock', yes: ['LOCK'], no: ['UNLOCK'], echoes: true },
    { ...ANY, key: topic('lock\\.[^.]+\\.state'), slot: 'lock', side: 'status' },
    {
      ...ANY,
      key: topic('cover\\.[^.]+\\.command'),
      presses: { open: 'OPEN', close: 'CLOSE', stop: 'STOP' },
      echoes: true,
    },
    { ...ANY, key: topic('cover\\.[^.]+\\.state'), slot: 'moving', side: 'status' },
    { ...ANY, key: topic('switch\\.[^.]+\\.command'), slot: 'power', echoes: true },
    { ...ANY, key: topic('switch\\.[^.]+\\.state'), slot: 'power', side: 'status' },
    { ...ANY, key: /(?:^|\.)(?:stat|tele)\./ },
    { ...ANY, key: topic('POWER(?<part>\\d*)'), slot: 'power', echoes: true },
    { ...ANY, key: topic('[Tt]emperature'), valueType: 'number', slot: 'temperature' },
    { ...ANY, key: topic('[Hh]umidity'), valueType: 'number', slot: 'humidity' },
  ],
};
