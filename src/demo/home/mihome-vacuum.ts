import { Device, type Name, type Reaction } from './device.js';
import { button, control, reading } from './points.js';

const CLEANING = 5;
const CHARGING = 8;
const PAUSED = 10;
const ACTIVITIES = {
  2: 'Sleeping',
  3: 'Waiting',
  [CLEANING]: 'Cleaning',
  6: 'Back to home',
  [CHARGING]: 'Charging',
  [PAUSED]: 'Pause',
  12: 'In Error',
};
const SUCTION = { 101: 'QUIET', 102: 'BALANCED', 103: 'TURBO', 104: 'MAXIMUM', 106: 'CUSTOM' };

function becomes(activity: number): ReturnType<Reaction> {
  const isCharging = activity === CHARGING;
  return { 'info.state': activity, 'info.is_charging': isCharging, 'control.clean_home': !isCharging };
}

/** The instance is the device. Its owner has renamed the channel `control` and put that into a room. */
export function vacuumCleaner(name: Name): Device {
  const controls = {
    start: button(),
    pause: button(),
    home: button(),
    find: button(),
    clean_home: control('switch.power', false, { name: 'Start/Home' }),
    fan_power: control('level.suction', 102, { name: 'Suction power', min: 101, max: 106, states: SUCTION }),
    carpet_mode: control('switch', false, { name: 'Carpet mode' }),
    sound_volume: control('level.volume', 80, { min: 30, max: 100, unit: '%' }),
  };
  const info = {
    connection: reading('indicator.connected', true),
    state: reading('value.state', CHARGING, { name: 'Vacuum state', max: 40, states: ACTIVITIES }),
    error: reading('value.error', 0, { max: 120, states: { 0: 'No error', 12: 'Low battery' } }),
    battery: reading('value.battery', 100, { max: 100, unit: '%' }),
    is_charging: reading('switch', true),
  };
  return new Device('mihome-vacuum.0')
    .channel('control', { name }, controls)
    .channel('info', { name: 'Information' }, info)
    .assignedBy('control')
    .onCommand('control.start', () => becomes(CLEANING))
    .onCommand('control.pause', () => becomes(PAUSED))
    .onCommand('control.home', () => becomes(CHARGING))
    .onCommand('control.clean_home', (clean) => becomes(clean ? CLEANING : CHARGING));
}
