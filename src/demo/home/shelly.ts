import { Device, type Name } from './device.js';
import { button, control, PERCENT, power, reading, words } from './points.js';

function shelly(model: string, serial: string, name: Name): Device {
  return new Device(`shelly.0.${model}#${serial}#1`, 'device', { name })
    .add({
      online: reading('indicator.reachable', true),
      rssi: reading('value', -58, { unit: 'dBm' }),
      version: reading('state', '1.14.0'),
      firmware: reading('state', false, { name: 'New firmware available' }),
      reboot: button(),
    })
    .channel('Sys', { name: 'Channel Sys' }, { eco: control('state', false, { name: 'Eco mode' }) });
}

/** Nothing but its function tells what the relay switches. */
export function relay(serial: string, name: Name, on: boolean): Device {
  const points = { Switch: control('switch', on), AutoTimerOff: control('level.timer', 0, { unit: 's' }) };
  return shelly('SHSW-1', serial, name).channel('Relay0', { name: 'Channel 0' }, points).assignedBy('Relay0.Switch');
}

export function plug(serial: string, name: Name, on: boolean, watts: number): Device {
  const points = {
    Switch: control('switch', on),
    Power: power(on ? watts : 0),
    Energy: reading('value.energy.consumed', 618_240, { unit: 'Wh' }),
  };
  return shelly('SHPLG-S', serial, name)
    .channel('Relay0', { name: 'Channel 0' }, points)
    .onCommand('Relay0.Switch', (value) => ({ 'Relay0.Power': value ? watts : 0 }));
}

/** Its switch and its brightness are independent of each other. */
export function dimmer(serial: string, name: Name, on: boolean): Device {
  const points = {
    Switch: control('switch', on),
    brightness: control('level.brightness', 60, PERCENT),
    Power: power(on ? 14 : 0),
  };
  return shelly('SHDM-2', serial, name)
    .channel('lights', { name: 'Channel lights' }, points)
    .assignedBy('lights')
    .onCommand('lights.Switch', (value) => ({ 'lights.Power': value ? 14 : 0 }));
}

export function shutter(serial: string, name: Name, position: number): Device {
  const points = {
    Position: control('level.blind', position, PERCENT),
    Open: button(),
    Close: button(),
    Pause: button(),
    state: control('state', 'stop', words('close', 'open', 'stop')),
  };
  return shelly('SHSW-25', serial, name)
    .channel('Shutter', { name: 'Channel Shutter' }, points)
    .assignedBy('Shutter')
    .onCommand('Shutter.Open', () => ({ 'Shutter.Position': 100 }))
    .onCommand('Shutter.Close', () => ({ 'Shutter.Position': 0 }))
    .onCommand('Shutter.state', (order, current) => ({
      'Shutter.Position': { open: 100, close: 0 }[String(order)] ?? current('Shutter.Position'),
    }))
    .neverAcknowledging('Shutter.Open', 'Shutter.Close', 'Shutter.Pause');
}
