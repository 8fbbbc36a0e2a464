import { WORDS } from '../../devices/capabilities/index.js';
import type { DeviceType } from '../../devices/model/device-types.js';
import type { DeviceStatus } from '../../devices/status/device-status.js';
import type { Wording } from '../../journal/approvals.js';
import type { Say } from '../../pages/page-context.js';

const GERMAN_TYPES: Record<DeviceType, string> = {
  alarm_system: 'Alarmanlage',
  siren: 'Sirene',
  valve: 'Ventil',
  variable: 'Variable',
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

export function typeWording(type: DeviceType): Wording {
  return { en: type.replace('_', ' '), de: GERMAN_TYPES[type] };
}

export function typeName(type: DeviceType, say: Say): string {
  const { en, de } = typeWording(type);
  return say(en, de);
}

export function describeValues(status: DeviceStatus, say: Say): string {
  const values = status.values();
  const units = status.unitsOf(values);
  const parts = Object.entries(values).flatMap(([name, value]) => {
    if (name === 'mode' && value === values.fan_speed) return [];
    const words = WORDS.get(name);
    const wording = words && ('before' in words ? words.before : value ? words.yes : words.no);
    const prefix = wording && say(wording.en, wording.de);
    if (typeof value === 'boolean') return prefix ?? [];
    const shown =
      typeof value === 'number'
        ? value.toLocaleString(say('en', 'de'), { maximumFractionDigits: 1, useGrouping: 'min2' })
        : value;
    return [prefix, shown, units[name]].filter(Boolean).join('\u00a0');
  });
  return parts.join(' · ');
}
