import { wording } from '../../i18n/wording.js';
import { BUTTON } from '../slots/codecs.js';
import { flag } from '../slots/flag.js';
import type { Capability } from './capability.js';

export const cleaning: Capability = {
  slots: {
    start: { codec: BUTTON, commandRole: /^(?:button|action)\.start$/, aims: () => [['cleaning', true]] },
    dock: {
      codec: BUTTON,
      commandRole: /^(?:button|action)\.home$/,
      aims: () => [['homing', true]],
    },
    locate: { codec: BUTTON },
    cleaning: { codec: flag() },
    /** On its way to the dock, or there. */
    homing: { codec: flag() },
    docked: { codec: flag() },
  },
  actions: {
    start: { words: 'clean, starten, saugen, reinigen', ways: [['start']] },
    dock: { words: 'home, return, charge, Basis, Station, laden', ways: [['dock']] },
    locate: { words: 'find, finden, orten', ways: [['locate']] },
  },
  read: (now) => ({ cleaning: now.flag('cleaning'), docked: now.flag('docked') }),
  words: { cleaning: { yes: wording('value.cleaning') }, docked: { yes: wording('value.docked') } },
};
