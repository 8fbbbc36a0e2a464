import { PERCENT } from '../slots/scale.js';
import type { Capability, Setting } from './capability.js';
import { isPowered, switchingOn } from './power.js';
import { type Amount, percentSetting, resolve } from './typed-values.js';

const setting: Setting<Amount> = {
  ...percentSetting('brightness', '%'),
  plan(amount, now, _, planned) {
    const percent = resolve('brightness', amount, isPowered(now) === false ? 0 : now.stepBase('brightness'), 0, 100);
    const level = now.write('brightness', percent);
    if (!now.takes('power')) return [level];
    // At level 0 the next "on" would show nothing, so off leaves the level alone.
    if (percent === 0) return [now.write('power', false)];
    return now.device.slots.brightness!.command!.switchesOn ? [level] : [...switchingOn(now, planned), level];
  },
};

export const brightness: Capability = {
  slots: {
    brightness: {
      codec: PERCENT,
      commandRole: /^level\.(?:dimmer|brightness)$/,
      statusRole: /^value\.dimmer$/,
      makes: 'light',
    },
  },
  settings: { brightness: setting },
  read: (now) => ({ brightness: now.number('brightness') }),
  units: { brightness: '%' },
  // Writing a level would switch many lamps on again.
  keeps: (now) => (now.takes('power') && isPowered(now) === false ? [] : ['brightness']),
};
