import { Device, type Name, type Reaction } from './device.js';
import { button, control, reading } from './points.js';

const QUEUE = [
  { current_title: 'Morgenstimmung', current_artist: 'Edvard Grieg' },
  { current_title: 'Die Moldau', current_artist: 'Bedřich Smetana' },
  { current_title: 'Clair de lune', current_artist: 'Claude Debussy' },
] as const;

const play: Reaction = () => ({ state: 'play', state_simple: true });
const pause: Reaction = () => ({ state: 'pause', state_simple: false });

function skip(tracks: number): Reaction {
  return (_, current) => {
    const present = QUEUE.findIndex((track) => track.current_title === current('current_title'));
    return { ...QUEUE.at((present + tracks) % QUEUE.length) };
  };
}

const BUTTONS = { play, pause, stop: pause, next: skip(1), prev: skip(-1) };

/** What can be written to `state`, which itself only ever reports play, pause or stop. */
const ORDERS: Record<string, Reaction> = {
  ...BUTTONS,
  previous: BUTTONS.prev,
  mute: () => ({ muted: true }),
  unmute: () => ({ muted: false }),
};

export function speaker(address: string, name: Name): Device {
  const device = new Device(`sonos.0.root.${address}`, 'channel', { name, role: 'media.music' })
    .add({
      state: control('media.state', 'pause'),
      state_simple: control('media.state', false),
      volume: control('level.volume', 25, { min: 0, max: 100 }),
      muted: control('media.mute', false),
      current_title: reading('media.title', QUEUE[0].current_title),
      current_artist: reading('media.artist', QUEUE[0].current_artist),
      alive: reading('indicator.reachable', true),
    })
    .onCommand('state_simple', (playing, current) => (playing ? play : pause)(playing, current))
    .onCommand('state', (order, current) => ({ state: current('state'), ...ORDERS[String(order)]?.(order, current) }))
    .neverAcknowledging('state', ...Object.keys(BUTTONS));
  for (const [key, reaction] of Object.entries(BUTTONS)) {
    device.add({ [key]: button(`button.${key}`) }).onCommand(key, reaction);
  }
  return device;
}
