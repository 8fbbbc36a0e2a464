import type { DeviceStatus } from '../../home/device-status.js';
import type { Say } from '../../pages/page-context.js';

const GERMAN_TYPES: Record<string, string> = {
  vacuum: 'Staubsauger',
  lock: 'Schloss',
  thermostat: 'Thermostat',
  gate: 'Tor',
  blind: 'Rollladen',
  media: 'Medien',
  fan: 'Lüfter',
  light: 'Licht',
  pump: 'Pumpe',
  socket: 'Schalter',
  smoke_alarm: 'Rauchmelder',
  leak_alarm: 'Wassermelder',
  window: 'Fenster',
  door: 'Tür',
  contact: 'Kontakt',
  motion: 'Bewegung',
  climate: 'Klima',
  meter: 'Zähler',
  sensor: 'Sensor',
  camera: 'Kamera',
  slider: 'Regler',
  button: 'Taster',
  other: 'Sonstiges',
};

/** For true and for false, in English and in German. */
const FLAGS: Record<string, [string, string, string, string]> = {
  power: ['on', 'off', 'an', 'aus'],
  open: ['open', 'closed', 'offen', 'geschlossen'],
  locked: ['locked', 'unlocked', 'verriegelt', 'entriegelt'],
  playing: ['playing', 'paused', 'spielt', 'pausiert'],
  motion: ['motion', 'no motion', 'Bewegung', 'keine Bewegung'],
  alarm: ['ALARM', 'no alarm', 'ALARM', 'kein Alarm'],
};

const PREFIXES: Record<string, [string, string]> = {
  target_temperature: ['set to', 'Soll'],
  humidity: ['humidity', 'Feuchte'],
  battery: ['battery', 'Batterie'],
  volume: ['volume', 'Lautstärke'],
};

export function typeName(type: string, say: Say): string {
  return say(type.replace('_', ' '), GERMAN_TYPES[type] ?? type);
}

export function describeValues(status: DeviceStatus, say: Say): string {
  const values = status.values();
  const units = status.unitsOf(values);
  const parts = Object.entries(values).flatMap(([name, value]) => {
    if (typeof value === 'boolean') return FLAGS[name]?.[say(0, 2) + Number(!value)] ?? [];
    const prefix = PREFIXES[name]?.[say(0, 1)];
    const shown =
      typeof value === 'number'
        ? value.toLocaleString(say('en', 'de'), { maximumFractionDigits: 1, useGrouping: 'min2' })
        : value;
    return [prefix, shown, units[name]].filter(Boolean).join('\u00a0');
  });
  return parts.join(' · ');
}
