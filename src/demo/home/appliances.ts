import { Device } from './device.js';
import { button, control, PERCENT, reading, temperature } from './points.js';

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

export function boiler(): Device {
  return new Device('heat.0', 'device', { name: { de: 'Heizkessel', en: 'Boiler' } })
    .channel('Ausgänge', { name: 'Ausgänge' }, { 'Pumpe 1': control('switch', true) })
    .channel('Fühler', { name: 'Fühler' }, { Vorlauf: temperature(46.5), Rücklauf: temperature(0) })
    .reporting('Fühler.Rücklauf', { q: 0x42 });
}
