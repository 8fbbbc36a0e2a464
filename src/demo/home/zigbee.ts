import { Device, type Name } from './device.js';
import { button, control, humidity, PERCENT, power, reading, temperature, type Point } from './points.js';

function zigbee(address: string, name: Name, points: Record<string, Point>): Device {
  return new Device(`zigbee.0.${address}`, 'device', { name }, { id: address }).add({
    available: reading('indicator.reachable', true, { name: 'Available' }),
    link_quality: reading('value', 132, { name: 'Link quality', min: 0, max: 255 }),
    device_query: button(),
    ...points,
  });
}

function battery(percent: number): Record<string, Point> {
  return {
    battery: reading('value.battery', percent, { name: 'Battery percent', ...PERCENT }),
    voltage: reading('level.voltage', 2600 + percent * 5, { name: 'Battery voltage', unit: 'mV' }),
  };
}

/** Keeps its brightness while it is off. `colortemp` is in mired, and declares neither a unit nor a range. */
export function whiteBulb(address: string, name: Name, on: boolean): Device {
  return zigbee(address, name, {
    state: control('switch', on, { name: 'On/off state of the switch' }),
    brightness: control('level.dimmer', 80, { name: 'Brightness', min: 0, max: 100 }),
    colortemp: control('level.color.temperature', 370, { name: 'Color temperature' }),
  }).onCommand('brightness', (value) => ({ state: Number(value) > 0 }));
}

export function colourBulb(address: string, name: Name, on: boolean): Device {
  return whiteBulb(address, name, on).add({ color: control('level.color.rgb', '#ffd9a0', { name: 'Color' }) });
}

export function plug(address: string, name: Name, on: boolean, watts: number): Device {
  return zigbee(address, name, {
    state: control('switch', on, { name: 'On/off state of the switch' }),
    load_power: power(on ? watts : 0),
    energy: reading('value.energy', 241.7, { unit: 'kWh' }),
  }).onCommand('state', (value) => ({ load_power: value ? watts : 0 }));
}

export function climateSensor(address: string, name: Name, celsius: number, charge: number): Device {
  return zigbee(address, name, {
    temperature: temperature(celsius),
    humidity: humidity(54),
    ...battery(charge),
  });
}

export function motionSensor(address: string, name: Name): Device {
  return zigbee(address, name, {
    occupancy: reading('sensor.motion', false, { name: 'Occupancy' }),
    illuminance: reading('value.brightness', 60, { name: 'Illuminance', unit: 'lux', drift: 20 }),
    ...battery(77),
  });
}

export function leakSensor(address: string, name: Name): Device {
  const detected = reading('indicator', false, { name: 'Water leak detected' });
  return zigbee(address, name, { detected, ...battery(91) });
}
