import { WORDS } from '../../devices/capabilities/index.js';
import type { DeviceStatus } from '../../devices/status/device-status.js';
import type { Say } from '../../i18n/wording.js';

export function describeValues(status: DeviceStatus, say: Say): string {
  const values = status.values();
  const units = status.unitsOf(values);
  const parts = Object.entries(values).flatMap(([name, value]) => {
    if (name === 'mode' && value === values.fan_speed) return [];
    const words = WORDS.get(name);
    const word = words && ('before' in words ? words.before : value ? words.yes : words.no);
    const prefix = word && say(word);
    if (typeof value === 'boolean') return prefix ?? [];
    const shown =
      typeof value === 'number'
        ? value.toLocaleString(say('format.language'), { maximumFractionDigits: 1, useGrouping: 'min2' })
        : value;
    if (name === 'position') return say('value.percentOpen', { percent: shown });
    return [prefix, shown, units[name]].filter(Boolean).join('\u00a0');
  });
  return parts.join(' · ');
}
