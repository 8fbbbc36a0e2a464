import { Device } from './device.js';
import { button, control, PERCENT, power, reading, temperature } from './points.js';

export const METER_READING_ID = 'smartmeter.0.1-0:1_8_0__255.value';
export const METER_POWER_ID = 'smartmeter.0.1-0:16_7_0__255.value';

export function garageDoor(): Device {
  return new Device('mqtt.0.garage_door', 'device', { name: { de: 'Garagentor', en: 'Garage door' } })
    .add({
      open: control('switch.gate', false),
      position: reading('value.gate', 0, PERCENT),
      stop: button('button.stop'),
    })
    .onCommand('open', (open) => ({ position: open ? 100 : 0 }));
}

/** Takes commands on one state and confirms them on another. */
export function irrigationValve(): Device {
  return new Device('mqtt.0.valve', 'device', { name: 'Ventil 1' })
    .add({ command: control('switch', false, { read: false }), status: reading('indicator', false) })
    .onCommand('command', (status) => ({ status }));
}

/** Reports tenths of a degree, without a unit. */
export function cellarProbe(): Device {
  return new Device('mqtt.0.probe', 'device', { name: 'Fühler 1' }).add({
    actual: reading('value', 124),
    target: control('level', 120),
  });
}

export function electricityMeter(): Device[] {
  const total = { de: 'Stromzähler', en: 'Electricity meter' };
  const present = { de: 'Hausverbrauch', en: 'House power' };
  return [
    new Device('smartmeter.0.1-0:1_8_0__255', 'channel', { name: total }).add({
      value: reading('value.power.consumption', 18_432.5, { name: total, unit: 'kWh' }),
    }),
    new Device('smartmeter.0.1-0:16_7_0__255', 'channel', { name: present }).add({
      value: { ...power(420), name: present, drift: 150 },
    }),
  ];
}

export function boiler(): Device {
  return new Device('heat.0', 'device', { name: { de: 'Heizkessel', en: 'Boiler' } })
    .channel('Ausgänge', { name: 'Ausgänge' }, { 'Pumpe 1': control('switch', true) })
    .channel('Fühler', { name: 'Fühler' }, { Vorlauf: temperature(46.5), Rücklauf: temperature(0) })
    .reporting('Fühler.Rücklauf', { q: 0x42 });
}
