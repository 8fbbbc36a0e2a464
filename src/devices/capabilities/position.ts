import { Failure } from '../../common/failure.js';
import { wording } from '../../i18n/wording.js';
import { BUTTON } from '../slots/codecs.js';
import { flag } from '../slots/flag.js';
import type { Readings } from '../slots/readings.js';
import { OPEN_WORDS, PERCENT, positionWord, SHUT_WORDS } from '../slots/scale.js';
import type { Aim, Slot, Value, Write } from '../slots/slot.js';
import { type Capability, type Setting, takes } from './capability.js';
import { type Amount, flagOf, percentSetting, resolve } from './typed-values.js';

const endAims = (open: Value): Aim[] => [
  ['position', open ? 100 : 0],
  ['contact', open],
  ['gate', open],
];
const endMeaning: Slot['meaning'] = (open) => (open ? wording('value.doOpen') : wording('value.close'));

const end = (name: string, open: boolean): Slot => ({
  codec: BUTTON,
  commandRole: new RegExp(`^(?:button|action)\\.${name}(?:\\.(?:blind|window|door|gate))?$`),
  aims: () => endAims(open),
  meaning: () => endMeaning(open),
});

export function isOpen(now: Readings): boolean | undefined {
  const position = ['gate', 'window'].includes(now.device.type) ? now.number('position') : undefined;
  return position === undefined ? (now.flag('contact') ?? now.flag('gate')) : position > 0;
}

/** A pulse starts the drive in whichever direction it did not run last, so it is sent only from the other end. */
function pulse(open: boolean, now: Readings): Write {
  if (isOpen(now) === !open) return now.write('pulse');
  const why = isOpen(now) === undefined ? 'whether it is open is not known' : `it is ${open ? 'open' : 'closed'}`;
  throw new Failure('unavailable', `It only takes a pulse, and ${why}.`, 'The action "pulse" sends one all the same.');
}

export function moveTo(percent: number, now: Readings): Write {
  const [isEnd, open] = [percent === 0 || percent === 100, percent === 100];
  const hasEnds = now.takes('open') && now.takes('close');
  const isDirectionOpen = isEnd && hasEnds && now.device.slots.position?.command?.isUnsure;
  if (now.takes('position') && !isDirectionOpen) return now.write('position', percent);
  if (!isEnd)
    throw new Failure(
      'unsupported',
      'It can only open or close fully.',
      'Send position 100 or 0, and stop on the way.',
    );
  if (now.takes('gate')) return now.write('gate', open);
  return hasEnds ? now.write(open ? 'open' : 'close') : pulse(open, now);
}

const setting: Setting<Amount> = {
  ...percentSetting('position', '%; 100 is open', positionWord),
  isOffered: (slots) => takes('position', 'gate')(slots) || canOnlyEnd(slots),
  plan: (amount, now) => [moveTo(resolve('position', amount, now.stepBase('position'), 0, 100), now)],
};

const canOnlyEnd: Setting['isOffered'] = ({ open, close, pulse: trigger, contact }) =>
  Boolean((open?.command && close?.command) ?? (trigger?.command && contact));

const stop: Setting<true> = {
  help: 'Stop moving',
  types: ['boolean'],
  parse: (typed, name) => flagOf(typed, name) || undefined,
  isOffered: takes('stop', 'pause'),
  plan: (_, now) => [now.write(now.takes('stop') ? 'stop' : 'pause')],
};

export const position: Capability = {
  slots: {
    position: {
      codec: PERCENT,
      commandRole: /^level\.(?:blind|shutter|curtain)$/,
      statusRole: /^value\.(?:blind|shutter|curtain|gate|position)$/,
      makes: 'blind',
      travels: true,
      meaning: (percent) =>
        percent === 0 || percent === 100
          ? endMeaning(percent)
          : wording('value.percentOpen', { percent: Number(percent) }),
    },
    gate: {
      codec: flag(OPEN_WORDS, SHUT_WORDS),
      commandRole: /^switch\.(?:gate|garage)$/,
      makes: 'gate',
      aims: endAims,
      meaning: endMeaning,
    },
    open: end('open', true),
    close: { ...end('close', false), makes: 'blind' },
    stop: {
      codec: BUTTON,
      commandRole: /^(?:button|action)\.stop(?:\.blind)?$/,
      aims: () => [
        ['moving', false],
        ['playing', false],
      ],
      meaning: () => wording('value.stop'),
    },
    pulse: { codec: BUTTON, aims: () => [['contact']], meaning: () => wording('value.openOrClose') },
    ventilate: { codec: BUTTON, aims: () => [['contact', true]], meaning: () => wording('value.openAGap') },
    moving: {
      codec: flag('up, down, opening, closing, moving, forward, reverse', 'none, stable, stop, stopped, open, closed'),
      statusRole: /^indicator\.working$/,
    },
  },
  settings: { position: setting, stop },
  actions: {
    ventilate: { words: 'lüften, Lüftungsposition', ways: [['ventilate']] },
    pulse: { words: 'impulse, Impuls, trigger', ways: [['pulse']] },
  },
  read: (now) => ({
    position: now.number('position'),
    open: isOpen(now),
    moving: (['blind', 'gate', 'window'].includes(now.device.type) && now.flag('moving')) || undefined,
  }),
  units: { position: '%' },
  keeps: (now) => (now.takes('position') ? ['position'] : ['gate']),
  words: {
    open: { yes: wording('value.open'), no: wording('value.closed') },
    moving: { yes: wording('value.moving') },
  },
};
