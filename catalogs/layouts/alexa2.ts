// Read from iobroker.alexa2 3.28.3.
import type { Model, Thing } from '../model.js';
import {
  allowing,
  channel,
  command,
  device,
  exactly,
  folder,
  idsOf,
  opening,
  reading,
  readOnly,
  state,
  statesOf,
  valuesOf,
  writable,
  writeOnly,
} from './support/objects.js';
import {
  climate,
  contact,
  extended,
  guarded,
  motion,
  noSwitch,
  RELAY_TYPES,
  switched,
  thermostat,
} from './support/simple-things.js';

type Fields = Record<string, unknown>;
type Properties = Record<string, [common: Fields, native?: Fields]>;

const BUTTON = writeOnly('boolean', 'button');
const PERCENT = { min: 0, max: 100 };
const DETECTION = { valueTrue: 'DETECTED', valueFalse: 'NOT_DETECTED' };
const POWER: Properties = {
  powerState: [
    writable('boolean', 'switch'),
    { valueTrue: 'ON', valueFalse: 'OFF', actionTrue: 'turnOn', actionFalse: 'turnOff' },
  ],
};
const TEMPERATURE: Properties = {
  temperature: [readOnly('number', 'level.temperature')],
  'temperature-scale': [readOnly('string', 'text', { def: 'CELSIUS' }), { valueSubKey: 'scale' }],
};

const labelled = (...labels: string[]) => ({ states: Object.fromEntries(labels.map((label) => [label, label])) });

function appliance(
  name: string,
  serial: number,
  properties: Properties,
  things: (at: (key: string) => string) => Thing[],
): Model {
  const id = `alexa2.0.Smart-Home-Devices.5f0c1d2e-0000-4000-8000-${String(serial).padStart(12, '0')}`;
  const friendlyName = `Unit ${serial}`;
  const all: Properties = {
    '#enabled': [writable('boolean', 'indicator')],
    '#delete': [BUTTON],
    '#query': [BUTTON],
    '#includeInAllQuery': [writable('boolean', 'switch')],
    connectivity: [readOnly('boolean', 'indicator.connected'), { valueSubKey: 'value', valueTrue: 'OK' }],
    ...properties,
  };
  return {
    name,
    objects: [
      folder('alexa2.0.Smart-Home-Devices', 'Smart Home Devices'),
      channel(id, friendlyName, { role: 'channel' }, { friendlyName, manufacturerName: 'Maker', modelName: '' }),
      ...Object.entries(all).map(([key, [common, native]]) => state(`${id}.${key}`, common, native)),
    ],
    states: valuesOf(id, { '#enabled': true, connectivity: true }),
    things: [...things((key) => `${id}.${key}`), noSwitch(...idsOf(id, '#enabled', '#includeInAllQuery'))],
  };
}

function echo(): Model {
  const id = 'alexa2.0.Echo-Devices.G090LF1180000001';
  const player = `${id}.Player`;
  const presses = { play: 'controlPlay', pause: 'controlPause', next: 'controlNext', previous: 'controlPrevious' };
  return {
    name: 'Echo',
    objects: [
      device(id, 'Unit 20'),
      state(`${id}.online`, readOnly('boolean', 'indicator.reachable')),
      channel(player, 'Player'),
      ...statesOf(player, {
        controlPlay: writeOnly('boolean', 'button.play'),
        controlPause: writeOnly('boolean', 'button.pause'),
        controlNext: writeOnly('boolean', 'button.next'),
        controlPrevious: writeOnly('boolean', 'button.prev'),
        controlShuffle: writeOnly('boolean', 'media.mode.shuffle'),
        controlRepeat: writeOnly('boolean', 'media.mode.repeat'),
        currentState: readOnly('boolean', 'media.state'),
        currentTitle: readOnly('string', 'media.title'),
        currentArtist: readOnly('string', 'media.artist'),
        muted: readOnly('boolean', 'media.mute'),
        volume: writable('number', 'level.volume', PERCENT),
      }),
      channel(`${id}.Commands`, 'Commands'),
      ...statesOf(`${id}.Commands`, {
        deviceStop: BUTTON,
        speak: writable('string', 'media.tts'),
        'speak-volume': writable('number', 'level.volume', PERCENT),
        doNotDisturb: writable('mixed', 'state'),
      }),
    ],
    states: { [`${id}.online`]: true },
    things: [
      {
        kind: 'player',
        types: ['media'],
        stateIds: idsOf(player, 'volume', 'currentState'),
        commands: [
          command({ volume: 30 }, exactly([`${player}.volume`, 30])),
          ...Object.entries(presses).map(([action, key]) => command({ action }, exactly([`${player}.${key}`, true]))),
        ],
        readings: [
          reading(valuesOf(player, { currentState: true, currentTitle: 'Song', currentArtist: 'Band', volume: 25 }), {
            playing: true,
            title: 'Song',
            artist: 'Band',
            volume: 25,
          }),
          reading({ [`${id}.online`]: false }, { offline: true }),
        ],
      },
      noSwitch(`${id}.Commands.doNotDisturb`),
    ],
  };
}

export const MODELS: Model[] = [
  echo(),
  appliance('Plug', 1, POWER, (at) => [
    extended(switched('socket', RELAY_TYPES, at('powerState')), {
      readings: [reading({ [at('connectivity')]: false }, { offline: true })],
    }),
  ]),
  appliance(
    'Colour bulb',
    2,
    {
      ...POWER,
      brightness: [writable('number', 'level.dimmer', PERCENT), { action: 'setBrightness', factor: 0.01 }],
      colorName: [
        writable('number', 'state', { states: { 0: 'Red (#ff0000)', 1: 'Green (#00ff00)' } }),
        { action: 'setColor', valueMap: ['red', 'green'] },
      ],
      'color-hue': [readOnly('number', 'level.color.hue', { min: 0, max: 360, unit: '°' })],
      'color-saturation': [readOnly('number', 'level.color.saturation', { min: 0, max: 1 })],
      'color-brightness': [readOnly('number', 'level.dimmer', { min: 0, max: 1 })],
      colorRgb: [readOnly('string', 'level.color.rgb')],
      colorTemperatureName: [
        writable('number', 'state', { states: { 0: 'Warm White (2200K)', 1: 'White (4000K)' } }),
        { action: 'setColorTemperature', valueMap: ['warm_white', 'white'] },
      ],
      colorTemperatureInKelvin: [readOnly('number', 'level.color.temperature', { min: 1000, max: 10000 })],
    },
    (at) => [
      extended(switched('light', ['light'], at('powerState')), {
        commands: [command({ brightness: 40 }, allowing(exactly([at('brightness'), 40]), [at('powerState'), true]))],
        readings: [
          reading(
            { [at('powerState')]: true, [at('brightness')]: 40, [at('color-brightness')]: 1 },
            { brightness: 40 },
          ),
        ],
      }),
    ],
  ),
  appliance(
    'Lock',
    3,
    {
      lockState: [
        writable('boolean', 'switch.lock'),
        { valueTrue: 'LOCKED', valueFalse: 'UNLOCKED', action: 'setLockState' },
      ],
    },
    (at) => [
      {
        ...guarded('lock', ['lock'], [[at('lockState'), false]]),
        commands: [
          command({ locked: true }, exactly([at('lockState'), true])),
          opening({ locked: false }, exactly([at('lockState'), false])),
        ],
        readings: [true, false].map((locked) => reading({ [at('lockState')]: locked }, { locked })),
      },
    ],
  ),
  appliance(
    'Thermostat',
    4,
    {
      ...TEMPERATURE,
      targetSetpoint: [writable('number', 'level.temperature'), { action: 'setTargetTemperature' }],
      lowerSetpoint: [writable('number', 'level.temperature'), { action: 'setTargetTemperature' }],
      upperSetpoint: [writable('number', 'level.temperature'), { action: 'setTargetTemperature' }],
      thermostatMode: [writable('string', 'text'), { action: 'setThermostatMode' }],
    },
    (at) => [thermostat(at('targetSetpoint'), at('temperature'))],
  ),
  appliance('Temperature sensor', 5, TEMPERATURE, (at) => [climate(at('temperature'))]),
  appliance('Contact', 6, { detectionState: [readOnly('boolean', 'sensor.window'), DETECTION] }, (at) => [
    contact(at('detectionState')),
  ]),
  appliance('Motion sensor', 7, { detectionState: [readOnly('boolean', 'sensor.motion'), DETECTION] }, (at) => [
    motion(at('detectionState')),
  ]),
  appliance(
    'Blind',
    8,
    {
      'Blind-Lift-rangeValue': [
        writable('number', 'level', { ...PERCENT, unit: '%' }),
        { action: 'setRangeValue', unitOfMeasure: 'Alexa.Unit.Percent' },
      ],
    },
    (at) => [
      {
        kind: 'cover',
        types: ['blind'],
        stateIds: [at('Blind-Lift-rangeValue')],
        commands: [command({ position: 30 }, exactly([at('Blind-Lift-rangeValue'), 30]))],
      },
    ],
  ),
  appliance(
    'Garage door',
    9,
    {
      'GarageDoor-Position-mode': [
        writable('string', 'state', labelled('Position.Up', 'Position.Down')),
        { action: 'setModeValue' },
      ],
    },
    (at) => [guarded('gate', ['gate'], [[at('GarageDoor-Position-mode'), 'Position.Up']])],
  ),
  appliance(
    'Security panel',
    10,
    {
      armState: [
        writable('string', 'text', labelled('ARMED_AWAY', 'ARMED_STAY', 'DISARMED', 'ARMED_NIGHT')),
        { action: 'controlSecurityPanel' },
      ],
      burglaryAlarm: [readOnly('boolean', 'indicator.alarm'), { valueTrue: 'ALARM', valueFalse: 'OK' }],
    },
    (at) => [guarded('alarm system', ['alarm_system'], [[at('armState'), 'DISARMED']])],
  ),
  appliance(
    'Fan',
    11,
    {
      ...POWER,
      'Fan-Speed-rangeValue': [writable('number', 'level', { min: 1, max: 10 }), { action: 'setRangeValue' }],
      'Fan-Oscillate-toggleState': [
        writable('boolean', 'switch'),
        { valueTrue: 'ON', valueFalse: 'OFF', actionTrue: 'turnOnToggle', actionFalse: 'turnOffToggle' },
      ],
    },
    (at) => [
      extended(switched('fan', ['fan'], at('powerState')), {
        commands: [
          command({ fan_speed: 100 }, allowing(exactly([at('Fan-Speed-rangeValue'), 10]), [at('powerState'), true])),
        ],
      }),
      noSwitch(at('Fan-Oscillate-toggleState')),
    ],
  ),
  appliance(
    'Scene',
    12,
    {
      active: [
        writable('boolean', 'switch'),
        { valueTrue: 'ACTIVE', valueFalse: 'INACTIVE', actionTrue: 'sceneActivate', actionFalse: 'sceneDeactivate' },
      ],
    },
    (at) => [noSwitch(at('active'))],
  ),
];
