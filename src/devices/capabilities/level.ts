import { NUMBER } from '../slots/codecs.js';
import { type Capability, type Setting, takes } from './capability.js';
import { type Amount, amountOf, ownAmount } from './typed-values.js';

const setting: Setting<Amount> = {
  help: 'Of a slider, valve or variable',
  types: ['number', 'string'],
  parse: (typed, name) => amountOf(typed, name),
  isOffered: takes('level'),
  plan: (amount, now) => [now.write('level', ownAmount('level', 'level', amount, now))],
};

/** A number in the state's own unit, of which nothing more is known. */
export const level: Capability = {
  slots: { level: { codec: NUMBER, commandRole: /^level(?:\.valve)?$/, makes: 'slider' } },
  settings: { level: setting },
  read: (now) => ({ level: now.value('level') }),
  units: { level: { of: 'level' } },
  keeps: () => ['level'],
};
