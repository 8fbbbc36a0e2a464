import { wording } from '../../i18n/wording.js';
import { NUMBER } from '../slots/codecs.js';
import { flag } from '../slots/flag.js';
import type { Readings } from '../slots/readings.js';
import type { Capability } from './capability.js';

export const LOW_BATTERY_PERCENT = 20;

export function hasLowBattery(now: Readings): boolean {
  return now.flag('lowBattery') === true || (now.number('battery') ?? 100) <= LOW_BATTERY_PERCENT;
}

/** Whether a thing can be reached and how its battery is. These belong to all devices in one housing. */
export const upkeep: Capability = {
  slots: {
    unreachable: { codec: flag(), statusRole: /^indicator(?:\.maintenance)?\.unreach$/ },
    reachable: {
      codec: flag('online, connected', 'offline, disconnected'),
      statusRole: /^indicator\.(?:reachable|connected)$/,
    },
    lowBattery: { codec: flag('low', 'normal'), statusRole: /^indicator(?:\.maintenance)?\.(?:lowbat|battery)$/ },
    battery: { codec: NUMBER, statusRole: /^(?:value\.battery|battery\.percent)$/ },
  },
  read: (now) => ({ battery: now.value('battery'), low_battery: hasLowBattery(now) || undefined }),
  units: { battery: { of: 'battery' } },
  words: { battery: { before: wording('value.battery') } },
};

export const UPKEEP_SLOTS: ReadonlySet<string> = new Set(Object.keys(upkeep.slots!));
