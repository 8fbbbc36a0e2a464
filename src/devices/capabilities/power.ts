import { Failure } from '../../common/failure.js';
import { wording } from '../../i18n/wording.js';
import { flag } from '../slots/flag.js';
import type { Readings } from '../slots/readings.js';
import type { Write } from '../slots/slot.js';
import { type Capability, type Setting, takes } from './capability.js';
import { canRest, isHeatingOn, restOrResume } from './heating.js';
import { flagOf } from './typed-values.js';

export function isPowered(now: Readings): boolean | undefined {
  if (now.device.slots.power) return now.flag('power');
  const brightness = now.number('brightness');
  return brightness === undefined ? isHeatingOn(now) : brightness > 0;
}

/** A brightness, colour or speed is meant to be noticed, so it also switches the device on. */
export function switchingOn(now: Readings, planned: Write[]): Write[] {
  const { power, brightness } = now.device.slots;
  const command = power?.command ?? brightness?.command;
  if (!command || now.device.type === 'thermostat' || planned.some(({ entry }) => entry === command.entry)) return [];
  if (isPowered(now) && now.stateOf(power ? 'power' : 'brightness')?.ack) return [];
  return power?.command ? [now.write('power', true)] : isPowered(now) ? [] : [now.write('brightness', 100)];
}

const setting: Setting<boolean> = {
  help: 'On or off',
  types: ['boolean'],
  parse: flagOf,
  isOffered: (slots) => takes('power', 'brightness')(slots) || canRest(slots),
  plan(on, now, requested) {
    const level = now.device.slots.brightness?.command;
    if (requested.brightness && (level?.switchesOn || !now.takes('power'))) return [];
    const own = now.device.slots.power?.command;
    // Where "on" is any mode but "off", a device that is on keeps its mode.
    if (on && own?.no && !own.yes && now.flag('power') && now.storedIn(own.entry) !== null)
      return [{ entry: own.entry, value: now.storedIn(own.entry) }];
    if (own) return [now.write('power', on)];
    if (level) return [now.write('brightness', on ? now.number('brightness') || 100 : 0)];
    if (!on && requested.temperature)
      throw new Failure('invalid_value', 'It is off at its lowest temperature.', 'Leave power or temperature out.');
    return requested.temperature ? [] : restOrResume(on, now);
  },
};

export const power: Capability = {
  slots: {
    power: {
      codec: flag('on, active', 'off, inactive'),
      commandRole: /^switch(?:\.(?:light|power|active|pump))?$/,
      statusRole: /^(?:sensor|state)\.(?:switch|light|power|active)$/,
      makes: 'socket',
      meaning: (on) => (on ? wording('value.switchOn') : wording('value.switchOff')),
    },
  },
  settings: { power: setting },
  read: (now) => ({ power: isPowered(now) }),
  keeps: () => ['power'],
  words: { power: { yes: wording('common.on'), no: wording('common.off') } },
};
