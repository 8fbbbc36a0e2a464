import { Failure } from '../../common/failure.js';
import { wording } from '../../i18n/wording.js';
import { BUTTON, NUMBER } from '../slots/codecs.js';
import { flag } from '../slots/flag.js';
import { hasLabel } from '../slots/labels.js';
import type { Readings } from '../slots/readings.js';
import type { Links, Write } from '../slots/slot.js';
import { type Capability, type Setting, takes } from './capability.js';
import { type Amount, amountOf, ownAmount } from './typed-values.js';

const FROST_PROTECTION_CELSIUS = 8;
const [AUTOMATIC, MANUAL] = [
  ['auto', 'auto-mode', 'automatic'],
  ['manual', 'manu-mode'],
];

/** In any other mode, the set-point is the person's, and a change of mode may lose it. */
export function followsSchedule(mode: unknown): boolean {
  return AUTOMATIC.includes(String(mode).toLowerCase());
}

export function lowestOf({ setpoint, power }: Links): number | undefined {
  const min = power ? undefined : setpoint?.command?.entry.min;
  return min !== undefined && min >= 0 && min <= FROST_PROTECTION_CELSIUS ? min : undefined;
}

/** A radiator valve has no switch: it is off at its lowest set-point. */
export function canRest(slots: Links): boolean {
  return lowestOf(slots) !== undefined;
}

export function isHeatingOn(now: Readings): boolean | undefined {
  const [lowest, target] = [lowestOf(now.device.slots), now.number('setpoint')];
  return lowest === undefined || target === undefined ? undefined : target > lowest;
}

export function restOrResume(on: boolean, now: Readings): Write[] {
  const mode = now.device.slots.mode?.command;
  const wanted = (on ? AUTOMATIC : MANUAL).find((label) => mode && hasLabel(mode, label));
  const modeWrites = wanted ? [now.write('mode', wanted)] : [];
  // In its automatic mode it would heat again at the next switching time.
  if (!on) return [...modeWrites, now.write('setpoint', lowestOf(now.device.slots))];
  if (isHeatingOn(now)) return [now.write('setpoint', now.number('setpoint'))];
  if (wanted) return modeWrites;
  if (now.takes('resume')) return [now.write('resume')];
  throw new Failure('unsupported', 'It has no schedule to go back to.', 'Give a temperature instead.');
}

const temperature: Setting<Amount> = {
  help: 'Set-point',
  types: ['number', 'string'],
  parse: (typed, name) => amountOf(typed, name),
  isOffered: takes('setpoint'),
  plan: (amount, now) => [now.write('setpoint', ownAmount('temperature', 'setpoint', amount, now, '°C'))],
};

export const heating: Capability = {
  slots: {
    setpoint: { codec: NUMBER, commandRole: /^level\.temperature(?:\.heating)?$/, makes: 'thermostat' },
    resume: { codec: BUTTON, aims: () => [['setpoint']] },
    boost: { codec: flag(), commandRole: /^switch(?:\.mode)?\.boost$/ },
    heating: { codec: flag('heat, heating', 'idle, off, cool, fan_only'), statusRole: /^value\.valve$/ },
  },
  settings: { temperature },
  actions: { boost: { words: 'Schnellaufheizen, aufheizen', ways: [['boost', true]] } },
  read: (now) => ({
    target_temperature: now.value('setpoint'),
    heating: now.device.type === 'thermostat' ? now.flag('heating') : undefined,
    boost: now.flag('boost') || undefined,
  }),
  units: { target_temperature: { of: 'setpoint' } },
  keeps: (now) => (now.flag('power') === false ? [] : ['setpoint']),
  words: {
    target_temperature: { before: wording('value.setTo') },
    heating: { yes: wording('value.heating') },
    boost: { yes: wording('value.boost') },
  },
};
