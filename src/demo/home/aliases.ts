import { Device, type Name } from './device.js';
import { control, reading } from './points.js';

function alias(key: string, name: Name, role: string): Device {
  return new Device(`alias.0.${key}`, 'channel', { name, role });
}

export function aliases(): Device[] {
  return [
    alias('Kaffeemaschine', { de: 'Kaffeemaschine', en: 'Coffee machine' }, 'socket')
      .add({
        SET: control('switch', false, { alias: { id: 'zigbee.0.a4c1380000000003.state' } }),
        ELECTRIC_POWER: reading('value.power', 0, { unit: 'W', alias: { id: 'zigbee.0.a4c1380000000003.load_power' } }),
      })
      .in('ground.kitchen', 'sockets'),
    alias('Bewaesserung', { de: 'Bewässerung', en: 'Irrigation' }, 'socket')
      .add({
        SET: control('switch', false, {
          alias: { id: { read: 'mqtt.0.valve.status', write: 'mqtt.0.valve.command' } },
        }),
      })
      .in('garden'),
    alias('Weinkeller', { de: 'Weinkühlung', en: 'Wine cooler' }, 'thermostat')
      .add({
        ACTUAL: reading('value.temperature', 0, { unit: '°C', alias: { id: 'mqtt.0.probe.actual', read: 'val / 10' } }),
        SET: control('level.temperature', 0, {
          unit: '°C',
          alias: { id: 'mqtt.0.probe.target', read: 'val / 10', write: 'val * 10' },
        }),
      })
      .in('basement'),
    // Broken on purpose: its target does not exist.
    alias('Lichterkette', { de: 'Lichterkette', en: 'Fairy lights' }, 'light').add({
      SET: control('switch.light', false, { alias: { id: 'zigbee.0.a4c13800000000ff.state' } }),
    }),
  ];
}
