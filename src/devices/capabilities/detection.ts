import { wording } from '../../i18n/wording.js';
import { flag } from '../slots/flag.js';
import { hasLabel } from '../slots/labels.js';
import { OPEN_WORDS, SHUT_WORDS } from '../slots/scale.js';
import type { Slot } from '../slots/slot.js';
import type { Capability } from './capability.js';

const TILTED = ['tilted', 'gekippt'];
const ALARM = flag(
  'alarm, primary alarm, secondary alarm, intrusion alarm, wet, water, mild, heavy, detected',
  'none, normal, idle off, dry, no alarm, ok',
);
const tilted: Slot = { codec: flag() };

const detector = (slot: Slot): Slot => ({ ...slot, reportsAlone: true, collects: true });

/** Sensors that are either at rest or not. */
export const detection: Capability = {
  slots: {
    contact: {
      codec: flag(`${OPEN_WORDS}, ${TILTED.join()}, ventilation position, intermediate`, SHUT_WORDS),
      statusRole: /^(?:sensor|state|value)\.(?:window|door|contact|open)$/,
      makes: 'contact',
      reportsAlone: true,
    },
    tilted,
    motion: detector({
      codec: flag('occupied, presence, pir, motion', 'not occupied, none'),
      statusRole: /^(?:(?:sensor|state)\.(?:motion|presence|occupancy)|motion)$/,
      makes: 'motion',
    }),
    smoke: detector({
      codec: ALARM,
      statusRole: /^(?:sensor|state|indicator)(?:\.alarm)?\.(?:fire|smoke|co|gas)$/,
      makes: 'smoke_alarm',
    }),
    leak: detector({
      codec: ALARM,
      statusRole: /^(?:sensor|state|indicator)(?:\.alarm)?\.(?:flood|water)$/,
      makes: 'leak_alarm',
    }),
    intrusion: { codec: ALARM },
  },
  derive({ contact }) {
    const status = contact?.status;
    const canTilt = status && (status.entry.labels ? hasLabel(status, ...TILTED) : status.entry.valueType === 'string');
    return canTilt ? { tilted: { slot: tilted, status: { entry: status.entry, yes: TILTED } } } : {};
  },
  read: (now) => ({
    tilted: now.flag('tilted') || undefined,
    motion: now.flag('motion'),
    alarm: now.flag('smoke') ?? now.flag('leak') ?? now.flag('intrusion'),
  }),
  words: {
    tilted: { yes: wording('value.tilted') },
    motion: { yes: wording('value.motion'), no: wording('value.noMotion') },
    alarm: { yes: wording('value.alarm'), no: wording('value.noAlarm') },
  },
};
