// Read from iobroker.sonos 4.2.9.
import type { Model, Thing, Values } from '../model.js';
import {
  anyOf,
  channel,
  command,
  device,
  exactly,
  idsOf,
  reading,
  readOnly,
  statesOf,
  valuesOf,
  writable,
  writeOnly,
} from './support/objects.js';
import { noSwitch } from './support/simple-things.js';

const PERCENT = { min: 0, max: 100 };

const PLAYER_STATES = {
  alive: readOnly('boolean', 'indicator.reachable'),
  state_simple: writable('boolean', 'media.state'),
  state: writable('string', 'media.state', { values: 'stop,play,pause,next,previous,mute,unmute' }),
  play: writeOnly('boolean', 'button.play'),
  pause: writeOnly('boolean', 'button.pause'),
  stop: writeOnly('boolean', 'button.stop'),
  prev: writeOnly('boolean', 'button.prev'),
  next: writeOnly('boolean', 'button.next'),
  seek: writable('number', 'media.seek', { ...PERCENT, unit: '%' }),
  group_volume: writable('number', 'level.volume.group', PERCENT),
  group_muted: writable('boolean', 'media.mute.group'),
  volume: writable('number', 'level.volume', PERCENT),
  muted: writable('boolean', 'media.mute'),
  treble: writeOnly('number', 'level.treble', { min: -10, max: 10 }),
  bass: writeOnly('number', 'level.bass', { min: -10, max: 10 }),
  night_mode: writable('boolean', 'switch', { name: 'Night sound' }),
  speech_enhancement: writable('boolean', 'switch', { name: 'Speech enhancement' }),
  shuffle: writable('boolean', 'media.mode.shuffle'),
  repeat: writable('number', 'media.mode.repeat', { states: { 0: 'none', 1: 'all', 2: 'one' } }),
  crossfade: writable('boolean', 'media.mode.crossfade'),
  current_title: readOnly('string', 'media.title'),
  current_artist: readOnly('string', 'media.artist'),
  current_station: readOnly('string', 'media.station'),
  coordinator: writable('string', 'media.coordinator'),
  favorites_set: writeOnly('string', 'media.favorites.set'),
  tts: writeOnly('string', 'media.tts'),
};

const idOf = (ip: string): string => `sonos.0.root.${ip.replaceAll('.', '_')}`;

function playerThings(ip: string): Thing[] {
  const id = idOf(ip);
  const byAnyOf = (ways: Values) => anyOf(...Object.entries(valuesOf(id, ways)).map((write) => exactly(write)));
  const player = {
    kind: 'player',
    types: ['media'],
    stateIds: idsOf(id, 'volume', 'state', 'state_simple'),
    commands: [
      command({ volume: 30 }, byAnyOf({ volume: 30 })),
      command({ action: 'play' }, byAnyOf({ play: true, state_simple: true, state: 'play' })),
      command({ action: 'pause' }, byAnyOf({ pause: true, stop: true, state_simple: false, state: 'pause' })),
      command({ action: 'next' }, byAnyOf({ next: true, state: 'next' })),
      command({ action: 'previous' }, byAnyOf({ prev: true, state: 'previous' })),
      command({ action: 'mute' }, byAnyOf({ muted: true, state: 'mute' })),
      command({ action: 'unmute' }, byAnyOf({ muted: false, state: 'unmute' })),
    ],
    readings: [
      reading(valuesOf(id, { state: 'play', state_simple: true, current_title: 'Song', current_artist: 'Band' }), {
        playing: true,
        title: 'Song',
        artist: 'Band',
      }),
      reading(valuesOf(id, { state: 'pause', state_simple: false }), { playing: false }),
      reading(valuesOf(id, { volume: 25, group_volume: 60, muted: true, group_muted: false }), {
        volume: 25,
        muted: true,
      }),
      reading(valuesOf(id, { alive: false }), { offline: true }),
    ],
  };
  return [player, noSwitch(...idsOf(id, 'night_mode', 'speech_enhancement'))];
}

function household(name: string, ips: string[]): Model {
  return {
    name,
    objects: [
      device('sonos.0.root', 'root'),
      ...ips.flatMap((ip, index) => [
        channel(idOf(ip), `Unit ${index + 1}`, { role: 'media.music' }, { ip }),
        ...statesOf(idOf(ip), PLAYER_STATES),
      ]),
    ],
    states: Object.fromEntries(ips.map((ip) => [`${idOf(ip)}.alive`, true])),
    things: ips.flatMap((ip) => playerThings(ip)),
  };
}

export const MODELS: Model[] = [household('Two players', ['192.0.2.11', '192.0.2.12'])];
