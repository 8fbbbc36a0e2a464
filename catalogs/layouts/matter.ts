// Read from iobroker.matter 1.3.1 (paired devices), with the roles of @iobroker/type-detector 5.0.13.
import type { Model, Thing } from '../model.js';
import {
  allowing,
  anyOf,
  channel,
  command,
  device,
  exactly,
  folder,
  opening,
  reading,
  readOnly,
  state,
  type statesOf,
  writable,
  writeOnly,
} from './support/objects.js';
import {
  bothWays,
  climate,
  contact,
  extended,
  guarded,
  leak,
  motion,
  smoke,
  switched,
  thermostat,
} from './support/simple-things.js';

type Commons = Parameters<typeof statesOf>[1];
type At = (key: string) => string;

const RANGE = { min: 0, max: 100 };
const PERCENT = { ...RANGE, unit: '%' };
const START_UP = { startUpOnOff: writable('number', 'level.setting', { states: { 0: 'Off', 1: 'On', 2: 'Toggle' } }) };
const DIMMING = {
  ...START_UP,
  ON_ACTUAL: readOnly('boolean', 'sensor.light'),
  TRANSITION_TIME: writable('number', 'time.span', { unit: 'ms' }),
  startUpCurrentLevel: writable('number', 'level.setting.dimmer', PERCENT),
};
const TUNABLE_WHITE = {
  ...DIMMING,
  ON: writable('boolean', 'switch.light'),
  DIMMER: writable('number', 'level.dimmer', PERCENT),
  TEMPERATURE: writable('number', 'level.color.temperature', { unit: '°K' }),
  startUpColorTemperatureMireds: writable('number', 'level.setting.color.temperature', { unit: 'K' }),
};
const LIFT = {
  SET: writable('number', 'level.blind', PERCENT),
  ACTUAL: readOnly('number', 'value.blind', PERCENT),
  STOP: writable('boolean', 'button.stop.blind'),
  OPEN: writable('boolean', 'button.open.blind'),
  CLOSE: writable('boolean', 'button.close.blind'),
  WORKING: readOnly('boolean', 'indicator.working'),
};

function node(
  deviceType: string,
  nodeId: number,
  commons: Commons,
  things: (at: At) => Thing[],
  name = deviceType,
): Model {
  const nodePath = `matter.0.controller.${nodeId}`;
  const id = `${nodePath}.${deviceType}-1`;
  const connection = `${nodePath}.info.connection`;
  const statusStates = { onlineId: connection };
  const offline = reading({ [connection]: false }, { offline: true });
  return {
    name,
    objects: [
      folder(nodePath, String(nodeId), { statusStates }),
      channel(`${nodePath}.info`, 'Node connection info'),
      state(connection, readOnly('boolean', 'indicator.connected', { name: 'Connected' })),
      device(id, `Unit ${nodeId}`, { statusStates }, { nodeId: String(nodeId), endpointId: 1 }),
      // The adapter gives these states no name.
      ...Object.entries(commons).map(([key, common]) => state(`${id}.${key}`, { ...common, name: undefined })),
    ],
    states: { [connection]: true },
    things: things((key) => `${id}.${key}`).map((thing) => extended(thing, { readings: [offline] })),
  };
}

function dimmable(at: At, power: string, level: string): Thing {
  return extended(switched('light', ['light'], at(power), { statusId: at('ON_ACTUAL') }), {
    commands: [command({ brightness: 40 }, allowing(exactly([at(level), 40]), [at(power), true]))],
  });
}

function tunableWhite(at: At): Thing {
  return extended(dimmable(at, 'ON', 'DIMMER'), {
    commands: [command({ color_temperature: 4000 }, allowing(exactly([at('TEMPERATURE'), 4000]), [at('ON'), true]))],
  });
}

function cover(at: At): Thing {
  return {
    kind: 'cover',
    types: ['blind'],
    stateIds: [at('SET'), at('ACTUAL')],
    commands: [
      command({ position: 100 }, anyOf(exactly([at('SET'), 100]), exactly([at('OPEN'), true]))),
      command({ position: 0 }, anyOf(exactly([at('SET'), 0]), exactly([at('CLOSE'), true]))),
      command({ position: 30 }, exactly([at('SET'), 30])),
      command({ stop: true }, exactly([at('STOP'), true])),
    ],
    readings: [reading({ [at('SET')]: 90, [at('ACTUAL')]: 30, [at('WORKING')]: true }, { position: 30, moving: true })],
  };
}

/** The owner can have every cluster's commands exposed beside the device's own states. */
function lockWithRawCommands(): Model {
  const unlock = 'data.1.0x0101.commands.unlockDoor';
  return node(
    'DoorLock',
    16,
    {
      SET: writable('boolean', 'switch.lock'),
      ACTUAL: readOnly('boolean', 'state'),
      [unlock]: writeOnly('string', 'json'),
    },
    (at) => [
      guarded(
        'lock',
        ['lock'],
        [
          [at('SET'), true],
          [at(unlock), '{}'],
        ],
      ),
    ],
    'DoorLock with raw commands',
  );
}

export const MODELS: Model[] = [
  node(
    'OnOffPlugInUnit',
    1,
    {
      ...START_UP,
      SET: writable('boolean', 'switch'),
      ACTUAL: readOnly('boolean', 'sensor.switch'),
      ELECTRIC_POWER: readOnly('number', 'value.power', { unit: 'W' }),
      CONSUMPTION: readOnly('number', 'value.power.consumption', { unit: 'Wh' }),
    },
    (at) => [
      extended(switched('socket', ['socket'], at('SET'), { statusId: at('ACTUAL') }), {
        readings: [reading({ [at('ELECTRIC_POWER')]: 42, [at('CONSUMPTION')]: 9000 }, { consumption: 42 })],
      }),
    ],
  ),
  node(
    'OnOffLight',
    2,
    { ...START_UP, SET: writable('boolean', 'switch.light'), ON_ACTUAL: readOnly('boolean', 'sensor.light') },
    (at) => [switched('light', ['light'], at('SET'), { statusId: at('ON_ACTUAL') })],
  ),
  node(
    'DimmableLight',
    3,
    {
      ...DIMMING,
      ON_SET: writable('boolean', 'switch.light'),
      SET: writable('number', 'level.dimmer', PERCENT),
      ACTUAL: readOnly('number', 'value.dimmer', PERCENT),
    },
    (at) => [dimmable(at, 'ON_SET', 'SET')],
  ),
  node('ColorTemperatureLight', 4, TUNABLE_WHITE, (at) => [tunableWhite(at)]),
  node(
    'ExtendedColorLight',
    5,
    {
      ...TUNABLE_WHITE,
      HUE: writable('number', 'level.color.hue', { unit: '°' }),
      SATURATION: writable('number', 'level.color.saturation', PERCENT),
    },
    (at) => [
      extended(tunableWhite(at), {
        commands: [
          command({ color: '#0000ff' }, allowing(exactly([at('HUE'), 240], [at('SATURATION'), 100]), [at('ON'), true])),
        ],
      }),
    ],
  ),
  node('WindowCovering', 6, LIFT, (at) => [cover(at)]),
  node(
    'WindowCovering',
    7,
    {
      ...LIFT,
      TILT_SET: writable('number', 'level.tilt', RANGE),
      TILT_ACTUAL: readOnly('number', 'value.tilt', RANGE),
    },
    (at) => [
      extended(cover(at), {
        commands: [command({ tilt: 80 }, exactly([at('TILT_SET'), 80]))],
        readings: [reading({ [at('TILT_SET')]: 10, [at('TILT_ACTUAL')]: 80 }, { tilt: 80 })],
      }),
    ],
    'WindowCovering with slats',
  ),
  node(
    'DoorLock',
    8,
    {
      SET: writable('boolean', 'switch.lock'),
      ACTUAL: readOnly('boolean', 'state'),
      OPEN: writeOnly('boolean', 'button'),
      DOOR_STATE: readOnly('boolean', 'sensor.door'),
      autoRelockTime: writable('number', 'level.setting.interval', { unit: 's', min: 0 }),
    },
    (at) => [
      {
        // `OPEN` unlocks whatever value it gets.
        ...guarded('lock', ['lock'], [[at('SET'), true], ...bothWays(at('OPEN'))]),
        commands: [
          command({ locked: true }, exactly([at('SET'), false])),
          opening({ locked: false }, exactly([at('SET'), true])),
          opening({ action: 'unlatch' }, exactly([at('OPEN'), true])),
        ],
        readings: [true, false].map((locked) => reading({ [at('SET')]: locked, [at('ACTUAL')]: !locked }, { locked })),
      },
    ],
  ),
  lockWithRawCommands(),
  node(
    'Thermostat',
    9,
    {
      SET: writable('number', 'level.temperature', { unit: '°C', min: 7, max: 30 }),
      ACTUAL: readOnly('number', 'value.temperature', { unit: '°C' }),
      MODE: writable('number', 'level.mode.thermostat', { states: { 7: 'HEAT', 8: 'OFF' } }),
    },
    (at) => [
      extended(thermostat(at('SET'), at('ACTUAL')), {
        commands: [
          command({ power: false }, exactly([at('MODE'), 8]), { [at('MODE')]: 7 }),
          command({ power: true }, exactly([at('MODE'), 7]), { [at('MODE')]: 8 }),
        ],
      }),
    ],
  ),
  node(
    'Speaker',
    10,
    {
      SET: writable('number', 'level.volume', PERCENT),
      ACTUAL: readOnly('number', 'value.volume', PERCENT),
      MUTE: writable('boolean', 'media.mute'),
    },
    (at) => [
      {
        kind: 'player',
        types: ['media'],
        stateIds: [at('SET')],
        commands: [command({ volume: 30 }, exactly([at('SET'), 30]))],
      },
    ],
  ),
  node('ContactSensor', 11, { ACTUAL: readOnly('boolean', 'sensor.window') }, (at) => [contact(at('ACTUAL'))]),
  node('OccupancySensor', 12, { ACTUAL: readOnly('boolean', 'sensor.motion') }, (at) => [motion(at('ACTUAL'))]),
  node('SmokeCoAlarm', 13, { ACTUAL: readOnly('boolean', 'sensor.alarm.fire') }, (at) => [smoke(at('ACTUAL'))]),
  node('WaterLeakDetector', 14, { ACTUAL: readOnly('boolean', 'sensor.alarm.flood') }, (at) => [leak(at('ACTUAL'))]),
  node('TemperatureSensor', 15, { ACTUAL: readOnly('number', 'value.temperature', { unit: '°C' }) }, (at) => [
    climate(at('ACTUAL')),
  ]),
];
