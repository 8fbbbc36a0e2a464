import { Device, type Name } from './device.js';
import { control, PERCENT, reading, words, type Point } from './points.js';

function zigbee2mqtt(address: string, name: Name, points: Record<string, Point>): Device {
  const id = `zigbee2mqtt.0.${address}`;
  const common = { name, statusStates: { onlineId: `${id}.available` } };
  return new Device(id, 'device', common, { deviceRemoved: false, groupDevice: false }).add({
    available: reading('indicator.reachable', true, { name: 'Available' }),
    link_quality: reading('state', 148, { name: 'Link quality', min: 0, max: 255 }),
    send_payload: control('json', '{}', { name: 'Send a raw json payload', read: false }),
    ...points,
  });
}

/** `state` has the role of any switch, and is true while it is locked. */
export function doorLock(address: string, name: Name): Device {
  const positions = words('not_fully_locked', 'locked', 'unlocked');
  return zigbee2mqtt(address, name, {
    state: control('switch', true, { name: 'State of the lock' }),
    lock_state: reading('state', 'locked', { name: 'Actual state of the lock', ...positions }),
    battery: reading('value.battery', 72, { name: 'Battery percent', ...PERCENT }),
  }).onCommand('state', (locked) => ({ lock_state: locked ? 'locked' : 'unlocked' }));
}

/** Its switch and its mode are two views of one setting. */
export function fan(address: string, name: Name): Device {
  return zigbee2mqtt(address, name, {
    fan_state: control('switch', false, { name: 'On/off state of this fan' }),
    fan_mode: control('state', 'off', { name: 'Mode of this fan', ...words('off', 'low', 'medium', 'high', 'on') }),
  })
    .onCommand('fan_state', (on) => ({ fan_mode: on ? 'on' : 'off' }))
    .onCommand('fan_mode', (mode) => ({ fan_state: mode !== 'off' }));
}
