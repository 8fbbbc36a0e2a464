import { BUTTON, TEXT } from '../slots/codecs.js';
import { flag, wordList } from '../slots/flag.js';
import { hasLabel } from '../slots/labels.js';
import { type Capability, say, type Setting, takes } from './capability.js';
import { flagOf } from './typed-values.js';

export const LOCKED = 'locked, lock, secured, verriegelt, abgeschlossen, verriegeln, abschließen, zu';
export const UNLOCKED = 'unlocked, unlock, unsecured, entriegelt, aufgeschlossen, entriegeln, aufschließen, auf, offen';
const JAMMED = ['jammed', 'not fully locked', 'motor blocked', 'clutch failure', 'motor aborted'];

const setting: Setting<boolean> = {
  help: '',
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
      meaning: (locked) => (locked ? say('lock', 'verriegeln') : say('unlock', 'entriegeln')),
    },
    latch: { codec: BUTTON, aims: () => [['lock', false]], meaning: () => say('open', 'öffnen') },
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
    locked: { yes: say('locked', 'verriegelt'), no: say('unlocked', 'entriegelt') },
    jammed: { yes: say('JAMMED', 'BLOCKIERT') },
  },
};
