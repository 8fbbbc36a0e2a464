import { Failure } from '../../common/failure.js';
import { wording } from '../../i18n/wording.js';
import { PERCENT, positionWord } from '../slots/scale.js';
import type { Capability, Setting } from './capability.js';
import { type Amount, percentSetting } from './typed-values.js';

const setting: Setting<Amount> = {
  ...percentSetting('tilt', 'Slats, %', positionWord),
  wrap(_, now, writes) {
    const carrier = now.device.slots.tilt!.command!.sentWith;
    if (!carrier) return writes;
    const { entry } = now.device.slots[carrier]!.command!;
    const [planned, present] = [writes.find((write) => write.entry === entry), now.value(carrier)];
    if (!planned && present === undefined)
      throw new Failure('unavailable', 'It turns its slats only together with a position.', 'Give position too.');
    return [...writes.filter((write) => write !== planned), planned ?? now.write(carrier, present)];
  },
};

export const tilt: Capability = {
  slots: {
    tilt: { codec: PERCENT, commandRole: /^level(?:\.open)?\.tilt$/, statusRole: /^value\.tilt$/, travels: true },
  },
  settings: { tilt: setting },
  read: (now) => ({ tilt: now.number('tilt') }),
  units: { tilt: '%' },
  keeps: () => ['tilt'],
  words: { tilt: { before: wording('value.slats') } },
};
