import { wording } from '../../i18n/wording.js';
import { BUTTON, TEXT } from '../slots/codecs.js';
import { flag } from '../slots/flag.js';
import { PERCENT } from '../slots/scale.js';
import type { Aim, Slot } from '../slots/slot.js';
import type { Capability } from './capability.js';
import { percentSetting } from './typed-values.js';

const key = (name: string, ...aims: Aim[]): Slot => ({
  codec: BUTTON,
  commandRole: new RegExp(`^(?:button|action)\\.${name}$`),
  aims: () => aims,
});

export const playback: Capability = {
  slots: {
    volume: { codec: PERCENT, commandRole: /^level\.volume$/, statusRole: /^value\.volume$/, makes: 'media' },
    muted: { codec: flag(), commandRole: /^media\.mute$/ },
    playing: {
      codec: flag('play, playing', 'pause, paused, stop, stopped'),
      commandRole: /^media\.state$/,
      makes: 'media',
    },
    play: { ...key('play', ['playing', true]), makes: 'media' },
    pause: key('pause', ['playing', false], ['cleaning', false]),
    next: key('next', ['title']),
    previous: key('prev(?:ious)?', ['title']),
    title: { codec: TEXT, statusRole: /^media\.title$/ },
    artist: { codec: TEXT, statusRole: /^media\.artist$/ },
  },
  settings: { volume: percentSetting('volume', '%') },
  actions: {
    play: { words: 'resume, abspielen, Wiedergabe', ways: [['play'], ['playing', true]] },
    pause: { words: 'pausieren, anhalten', ways: [['pause'], ['playing', false]] },
    next: { words: 'skip, weiter, nächster, nächster Titel', ways: [['next']] },
    previous: { words: 'prev, back, zurück, vorheriger', ways: [['previous']] },
    mute: { words: 'stumm, stummschalten', ways: [['muted', true]] },
    unmute: { words: 'Ton an, laut', ways: [['muted', false]] },
  },
  read(now) {
    const playing = now.flag('playing');
    const [title, artist] = playing === false ? [] : [now.value('title'), now.value('artist')];
    return { volume: now.number('volume'), muted: now.flag('muted') || undefined, playing, title, artist };
  },
  units: { volume: '%' },
  keeps: () => ['volume'],
  words: {
    volume: { before: wording('value.volume') },
    muted: { yes: wording('value.muted') },
    playing: { yes: wording('value.playing'), no: wording('value.paused') },
  },
};
