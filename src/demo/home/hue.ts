import { Device, type Name } from './device.js';
import { control, reading } from './points.js';

const MAX_BRI = 254;

function atLevel(level: number): Record<string, ioBroker.StateValue> {
  return { on: level > 0, level, bri: Math.round((level * MAX_BRI) / 100) };
}

/** A channel without a device above it. `on`, `level` and `bri` follow each other, and off is level 0. */
export function ambianceLamp(key: string, name: Name, level: number, role: string = 'light.dimmer'): Device {
  return new Device(`hue.0.${key}`, 'channel', { name, role })
    .add({
      on: control('switch.light', level > 0),
      level: control('level.dimmer', level, { min: 0, max: 100 }),
      bri: control('level.dimmer', Number(atLevel(level).bri), { min: 0, max: MAX_BRI }),
      ct: control('level.color.temperature', 2700, { min: 2000, max: 6536, unit: '°K' }),
      reachable: reading('indicator.reachable', true),
    })
    .onCommand('on', (on, current) => atLevel(on ? Number(current('level')) || 100 : 0))
    .onCommand('level', (value) => atLevel(Number(value)))
    .onCommand('bri', (bri) => ({ ...atLevel(Math.ceil((Number(bri) * 100) / MAX_BRI)), bri }));
}

export function colourLamp(key: string, name: Name, level: number): Device {
  return ambianceLamp(key, name, level, 'light.color')
    .add({
      hue: control('level.color.hue', 35, { min: 0, max: 360, unit: '°' }),
      sat: control('level.color.saturation', 140, { min: 0, max: 254 }),
      colormode: reading('colormode', 'ct'),
    })
    .onCommand('hue', () => ({ colormode: 'hs' }))
    .onCommand('sat', () => ({ colormode: 'hs' }))
    .onCommand('ct', () => ({ colormode: 'ct' }));
}
