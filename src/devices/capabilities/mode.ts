import { inEachLanguage } from '../../i18n/wording.js';
import { WORD } from '../slots/codecs.js';
import { flag } from '../slots/flag.js';
import { hasLabel } from '../slots/labels.js';
import type { Link, Slot, Value } from '../slots/slot.js';
import { type Capability, type Setting, takes } from './capability.js';

/** "On" is the first of these modes that the device has. */
const SWITCH_BY_MODE: Slot = { codec: flag('heat, auto, manual, on, low') };

/** A state with "off" among its choices is a switch as well. */
export function switchBy(link: Link | undefined): Link | undefined {
  const { command, status } = link ?? {};
  if (!command || !hasLabel(command, 'off')) return undefined;
  return { slot: SWITCH_BY_MODE, command: { ...command, no: ['off'] }, status: status && { ...status, no: ['off'] } };
}

const setting: Setting<Value> = {
  help: 'One of modes',
  types: ['string'],
  parse: (typed) => typed,
  isOffered: takes('mode'),
  plan: (typed, now) => [now.write('mode', typed)],
};

export const mode: Capability = {
  slots: {
    mode: {
      codec: WORD,
      commandRole: /^(?:level\.mode\.(?:thermostat|airconditioner)|level\.thermostat)$/,
      meaning: (label) => inEachLanguage(() => String(label)),
    },
  },
  derive: (slots, type) => (type === 'thermostat' && !slots.power ? { power: switchBy(slots.mode) } : {}),
  settings: { mode: setting },
  read: (now) => ({ mode: now.value('mode') }),
};
