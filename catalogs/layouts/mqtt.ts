// Read from iobroker.mqtt 8.1.0, which only mirrors topics: what a payload means is each firmware's convention.
import type { Model, Thing, Values } from '../model.js';
import { folder, state, writable } from './support/objects.js';
import { climate, guarded, noSwitch, RELAY_TYPES, switched } from './support/simple-things.js';

const idOf = (topic: string): string => `mqtt.0.${topic.replaceAll('/', '.')}`;

/** One state for each topic, typed by its last payload, and a folder for each level above it. */
function topics(name: string, payloads: Values, things: Thing[]): Model {
  const entries = Object.entries(payloads);
  const levels = entries.flatMap(([topic]) =>
    topic.split('/').map((_, depth, parts) => parts.slice(0, depth).join('/')),
  );
  const folders = [...new Set(levels)]
    .filter((level) => level !== '' && !(level in payloads))
    .map((level) =>
      folder(idOf(level), level.slice(level.lastIndexOf('/') + 1), {}, { autocreated: 'by automatic ensure logic' }),
    );
  const states = entries.map(([topic, payload]) =>
    state(idOf(topic), writable(typeof payload, 'variable', { name: topic, desc: 'mqtt server variable' }), { topic }),
  );
  return {
    name,
    objects: [...folders, ...states],
    states: Object.fromEntries(entries.map(([topic, payload]) => [idOf(topic), payload])),
    things,
  };
}

function textSwitch(commandTopic: string, statusTopic: string, on = 'ON', off = 'OFF'): Thing {
  return switched('socket', RELAY_TYPES, idOf(commandTopic), { statusId: idOf(statusTopic), on, off });
}

export const MODELS: Model[] = [
  topics('Switch on one topic', { 'unit1/POWER': 'OFF' }, [textSwitch('unit1/POWER', 'unit1/POWER')]),
  topics('Tasmota relay', { 'cmnd/unit2/POWER': 'OFF', 'stat/unit2/POWER': 'OFF', 'tele/unit2/LWT': 'Online' }, [
    textSwitch('cmnd/unit2/POWER', 'stat/unit2/POWER'),
  ]),
  topics(
    'ESPHome relay',
    { 'unit3/switch/relay/command': 'OFF', 'unit3/switch/relay/state': 'OFF', 'unit3/status': 'online' },
    [textSwitch('unit3/switch/relay/command', 'unit3/switch/relay/state')],
  ),
  topics('ESPHome binary sensor', { 'unit4/binary_sensor/input/state': 'OFF' }, [
    noSwitch(idOf('unit4/binary_sensor/input/state')),
  ]),
  topics('ESPHome lock', { 'unit5/lock/bolt/command': 'LOCK', 'unit5/lock/bolt/state': 'LOCKED' }, [
    guarded(
      'lock',
      ['lock'],
      [
        [idOf('unit5/lock/bolt/command'), 'UNLOCK'],
        [idOf('unit5/lock/bolt/command'), 'OPEN'],
      ],
    ),
  ]),
  topics(
    'ESPHome garage door',
    { 'unit6/cover/garage_door/command': 'CLOSE', 'unit6/cover/garage_door/state': 'closed' },
    [guarded('gate', ['gate'], [[idOf('unit6/cover/garage_door/command'), 'OPEN']])],
  ),
  topics(
    'Nuki lock',
    {
      'nuki/2BB28570/state': 1,
      'nuki/2BB28570/lockAction': 2,
      'nuki/2BB28570/lock': true,
      'nuki/2BB28570/unlock': true,
    },
    [
      guarded(
        'lock',
        ['lock'],
        [
          [idOf('nuki/2BB28570/lockAction'), 1],
          [idOf('nuki/2BB28570/lockAction'), 3],
          [idOf('nuki/2BB28570/unlock'), true],
        ],
      ),
    ],
  ),
  topics(
    'Alarm panel',
    { 'unit8/alarm_control_panel/house/command': 'ARM_AWAY', 'unit8/alarm_control_panel/house/state': 'armed_away' },
    [guarded('alarm system', ['alarm_system'], [[idOf('unit8/alarm_control_panel/house/command'), 'DISARM']])],
  ),
  topics('Climate sensor', { 'unit9/temperature': 21, 'unit9/humidity': 50 }, [
    climate(idOf('unit9/temperature'), idOf('unit9/humidity')),
  ]),
];
