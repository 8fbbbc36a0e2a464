import { wording } from '../../i18n/wording.js';
import { BUTTON, TEXT } from '../slots/codecs.js';
import { flag, wordList } from '../slots/flag.js';
import { hasLabel } from '../slots/labels.js';
import { type Capability, type Setting, takes } from './capability.js';
import { flagOf } from './typed-values.js';

export const LOCKED = 'locked, lock, secured, verriegelt, abgeschlossen, verriegeln, abschließen, zu';
export const UNLOCKED = 'unlocked, unlock, unsecured, entriegelt, aufgeschlossen, entriegeln, aufschließen, auf, offen';
const JAMMED = ['jammed', 'not fully locked', 'motor blocked', 'clutch failure', 'motor aborted'];

const setting: Setting<boolean> = {
  help: 'False unlocks',
  types: ['boolean'],
  parse: (typed, name) => flagOf(typed, name, wordList(LOCKED), wordList(UNLOCKED)),
  isOffered: takes('lock'),
  plan: (locked, now) => [now.write('lock', locked)],
};

const jammed = { codec: flag() };

export const lock: Capability = {
  slots: {
    lock: {
      codec: flag(LOCKED, `${UNLOCKED}, open, unlatched, not fully locked`),
      commandRole: /^switch\.lock(?:\.(?:door|window))?$/,
      statusRole: /^sensor\.lock$/,
      convention: { inverted: true },
      makes: 'lock',
      reportsAlone: true,
      meaning: (locked) => (locked ? wording('value.lock') : wording('value.unlock')),
    },
    latch: { codec: BUTTON, aims: () => [['lock', false]], meaning: () => wording('value.doOpen') },
    jammed,
    /** A state of a lock, door drive or alarm system whose values are not understood. */
    opaque: { codec: TEXT },
  },
  derive({ lock: bolt, jammed: own, latch, open }, type) {
    if (type !== 'lock') return {};
    const status = bolt?.status;
    const isTold = !own && status && (!status.entry.labels || hasLabel(status, ...JAMMED));
    return {
      ...(isTold && { jammed: { slot: jammed, status: { entry: status.entry, yes: JAMMED } } }),
      ...(open && { open: undefined, latch: latch ?? { ...open, slot: lock.slots!.latch! } }),
    };
  },
  settings: { locked: setting },
  actions: { unlatch: { words: 'open, open the latch, latch, öffnen, Falle, Tür öffnen', ways: [['latch']] } },
  read: (now) => ({ locked: now.flag('lock'), jammed: now.flag('jammed') || undefined }),
  keeps: () => ['lock'],
  words: {
    locked: { yes: wording('value.locked'), no: wording('value.unlocked') },
    jammed: { yes: wording('value.jammed') },
  },
};
