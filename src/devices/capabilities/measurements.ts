import { wording } from '../../i18n/wording.js';
import type { DeviceType } from '../model/device-types.js';
import { NUMBER, TEXT } from '../slots/codecs.js';
import type { Slot } from '../slots/slot.js';
import type { Capability } from './capability.js';

const MEASURES: [name: string, role: RegExp, makes: DeviceType][] = [
  ['temperature', /^value\.temperature$/, 'climate'],
  ['humidity', /^value\.humidity$/, 'climate'],
  ['illuminance', /^value\.brightness$/, 'sensor'],
  ['pressure', /^value\.pressure$/, 'climate'],
  ['co2', /^value\.co2$/, 'climate'],
  ['fill', /^value\.fill$/, 'sensor'],
  ['flow', /^value\.flow$/, 'sensor'],
  ['consumption', /^value\.power(?:\.active)?$/, 'meter'],
  ['energy', /^value\.(?:power\.consumption|energy(?:\.(?:consumed|active))?)$/, 'meter'],
];

export const measurements: Capability = {
  slots: {
    weather: { codec: TEXT, statusRole: /^weather\.state$/, makes: 'climate' },
    weatherIcon: { codec: TEXT, statusRole: /^weather\.icon$/, makes: 'climate' },
    ...Object.fromEntries(
      MEASURES.map(([name, statusRole, makes]): [string, Slot] => [
        name,
        { codec: NUMBER, statusRole, makes, reportsAlone: true },
      ]),
    ),
  },
  read: (now) => ({
    ...Object.fromEntries(MEASURES.map(([name]) => [name, now.value(name)])),
    weather: now.value('weather'),
  }),
  units: Object.fromEntries(MEASURES.map(([name]) => [name, { of: name }])),
  words: { humidity: { before: wording('value.humidity') } },
};
