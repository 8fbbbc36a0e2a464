// Read from iobroker.tado 0.8.5.
import type { Command, Model, StoredObject, Thing, Values } from '../model.js';
import {
  command,
  device,
  exactly,
  folder,
  idsOf,
  reading,
  readOnly,
  statesOf,
  valuesOf,
  writable,
} from './support/objects.js';

type Fields = Record<string, unknown>;

const HOME = 'tado.0.100001';
const ROOMS = `${HOME}.Rooms`;
const ROOM = `${ROOMS}.1`;
const VALVE = 'devices.VA0000000001';
const room = (values: Values) => valuesOf(ROOM, values);
const sets = (path: string, value: string | number) => exactly([`${ROOM}.${path}`, value]);
const noSwitch = (...stateIds: string[]): Thing => ({ kind: 'no switch', types: [], stateIds });

// The adapter describes a state by its last key alone: every `celsius`, `power` and `value` is writable.
const CELSIUS = writable('number', 'value.temperature', { name: 'Temperature Celsius', unit: '°C' });
const FAHRENHEIT = writable('number', 'value.temperature', { name: 'Temperature Fahrenheit', unit: '°F' });
const POWER = writable('string', 'switch.power', { name: 'Power', unit: '', states: { OFF: 'Off', ON: 'On' } });
const PERCENTAGE = readOnly('number', 'state', { name: 'Percentage', unit: '%' });
const TYPE = readOnly('string', 'state', { name: 'Type' });
const STATE = readOnly('string', 'state', { name: 'State' });
const value = (type: string) => writable(type, 'value', { name: 'Value' });
const button = (name: string) => writable('boolean', 'button', { name });

/** The states, and a nameless folder for each level between them and their parent. */
function tree(parentId: string, commons: Record<string, Fields>): StoredObject[] {
  const folderPaths = Object.keys(commons).flatMap((path) => {
    const parts = path.split('.');
    return parts.slice(1).map((_, index) => parts.slice(0, index + 1).join('.'));
  });
  return [
    ...[...new Set(folderPaths)].map((path) => folder(`${parentId}.${path}`, '')),
    ...statesOf(parentId, commons),
  ];
}

const ZONE_STATES = {
  type: TYPE,
  'setting.type': TYPE,
  'setting.power': POWER,
  'setting.temperature.celsius': CELSIUS,
  'setting.temperature.fahrenheit': FAHRENHEIT,
  'overlay.setting.power': POWER,
  'overlay.setting.temperature.celsius': CELSIUS,
  'overlay.termination.typeSkillBasedApp': writable('string', 'state', {
    name: 'Type Skill Based App',
    states: { Manual: 'Permanent', NEXT_TIME_BLOCK: 'Next Block', TIMER: 'Use Timer' },
  }),
  'overlay.termination.durationInSeconds': writable('number', 'value', { name: 'Duration In Seconds', unit: 's' }),
  'nextScheduleChange.setting.power': POWER,
  'nextScheduleChange.setting.temperature.celsius': CELSIUS,
  'link.state': STATE,
  overlayClearZone: button('Clear Zone Overlay'),
  activateOpenWindow: button('Activate Open Window'),
};
const MEASURED_STATES = {
  'sensorDataPoints.insideTemperature.celsius': CELSIUS,
  'sensorDataPoints.insideTemperature.fahrenheit': FAHRENHEIT,
  'sensorDataPoints.insideTemperature.precision.celsius': CELSIUS,
  'sensorDataPoints.humidity.percentage': PERCENTAGE,
};
const HEATING_STATES = {
  'activityDataPoints.heatingPower.percentage': PERCENTAGE,
  'awayConfig.setting.power': POWER,
  'awayConfig.setting.temperature.celsius': CELSIUS,
  [`${VALVE}.childLockEnabled`]: writable('boolean', 'state', { name: 'Child-Lock enabled' }),
  [`${VALVE}.batteryState`]: readOnly('string', 'indicator.lowbat', { name: 'Battery State' }),
  [`${VALVE}.connectionState.value`]: value('boolean'),
  [`${VALVE}.offset.offsetCelsius`]: { ...CELSIUS, name: 'Offset Celcius' },
};
const COOLING_STATES = {
  'setting.mode': writable('string', 'state', {
    name: 'AC mode',
    states: { auto: 'Auto', cool: 'Cool', dry: 'Dry', fan: 'Fan', heat: 'Heat' },
  }),
  'setting.fanSpeed': writable('string', 'state', {
    name: 'Fan speed',
    states: { auto: 'Auto', high: 'High', low: 'Low', middle: 'Middle' },
  }),
  'setting.light': writable('string', 'info', { name: 'Light', states: { ON: 'ON', OFF: 'OFF' } }),
};

const inAnyCase = (path: string, text: string) =>
  exactly([`${ROOM}.${path}`, (written) => String(written).toUpperCase() === text]);

const POWER_COMMANDS = [
  command({ power: false }, inAnyCase('setting.power', 'OFF')),
  command({ power: true }, inAnyCase('setting.power', 'ON'), room({ 'setting.power': 'OFF' })),
];

function thermostat(objects: StoredObject[], key: 'celsius' | 'value', ...moreCommands: Command[]): Thing {
  const [target, measured] = [`setting.temperature.${key}`, `sensorDataPoints.insideTemperature.${key}`];
  return {
    kind: 'thermostat',
    types: ['thermostat'],
    // No look-alike may become a thermostat of its own: a write to it leaves the schedule and misses the target.
    stateIds: objects
      .map(({ _id }) => _id)
      .filter((id) => /\.(celsius|fahrenheit|power|[tT]emperature\.value)$/.test(id)),
    commands: [command({ temperature: 21.5 }, sets(target, 21.5)), ...POWER_COMMANDS, ...moreCommands],
    readings: [
      reading(room({ [target]: 22, [measured]: 19.5, 'sensorDataPoints.humidity.percentage': 48 }), {
        target_temperature: 22,
        temperature: 19.5,
        humidity: 48,
        power: true,
      }),
      reading(room({ 'setting.power': 'OFF', [target]: null }), { power: false }),
      reading(room({ [key === 'celsius' ? 'link.state' : 'connection.state']: 'OFFLINE' }), { offline: true }),
    ],
  };
}

function zoneModel(
  type: string,
  commons: Record<string, Fields>,
  thingsOf: (objects: StoredObject[]) => Thing[],
): Model {
  const objects = [device(ROOMS, ''), folder(ROOM, 'Study'), ...tree(ROOM, { ...ZONE_STATES, ...commons })];
  const states = room({
    type,
    'setting.type': type,
    'setting.power': 'ON',
    'link.state': 'ONLINE',
    'nextScheduleChange.setting.power': 'ON',
    'nextScheduleChange.setting.temperature.celsius': 17,
  });
  return { name: `tado ${type} zone`, objects, states, things: thingsOf(objects) };
}

const X_OBJECTS = [
  device(ROOMS, ''),
  ...statesOf(ROOMS, { boost: button('Boost'), allOff: button('All off') }),
  device(ROOM, 'Study'),
  ...tree(ROOM, {
    'setting.power': POWER,
    'setting.temperature.value': value('number'),
    'sensorDataPoints.insideTemperature.value': value('number'),
    'sensorDataPoints.humidity.percentage': PERCENTAGE,
    'heatingPower.percentage': PERCENTAGE,
    'nextScheduleChange.setting.power': POWER,
    'nextScheduleChange.setting.temperature.value': value('number'),
    'manualControlTermination.controlType': writable('string', 'state', {
      name: 'Control Type',
      states: { TIMER: 'Use Timer', MANUAL: 'Manual', NEXT_TIME_BLOCK: 'Next time block' },
    }),
    'connection.state': STATE,
    resumeScheduleRoom: button('Resume Schedule Room'),
  }),
];

const OUTSIDE = `${HOME}.Weather.outsideTemperature.celsius`;

export const MODELS: Model[] = [
  zoneModel('HEATING', { ...MEASURED_STATES, ...HEATING_STATES }, (objects) => [
    thermostat(objects, 'celsius'),
    noSwitch(...idsOf(`${ROOM}.${VALVE}`, 'childLockEnabled', 'connectionState.value', 'offset.offsetCelsius')),
  ]),
  zoneModel('AIR_CONDITIONING', { ...MEASURED_STATES, ...COOLING_STATES }, (objects) => [
    thermostat(
      objects,
      'celsius',
      command({ mode: 'Cool' }, inAnyCase('setting.mode', 'COOL')),
      command({ fan_speed: 'Low' }, inAnyCase('setting.fanSpeed', 'LOW')),
    ),
    noSwitch(`${ROOM}.setting.light`),
  ]),
  zoneModel('HOT_WATER', {}, () => [
    {
      kind: 'hot water',
      types: ['thermostat', 'other'],
      stateIds: [`${ROOM}.setting.power`],
      commands: POWER_COMMANDS,
    },
  ]),
  {
    name: 'tado X room',
    objects: X_OBJECTS,
    states: room({
      'setting.power': 'ON',
      'connection.state': 'CONNECTED',
      'nextScheduleChange.setting.temperature.value': 17,
    }),
    things: [thermostat(X_OBJECTS, 'value')],
  },
  {
    name: 'tado home and weather',
    objects: [
      device(`${HOME}.Home`, 'Home'),
      ...tree(`${HOME}.Home`, {
        masterswitch: writable('string', 'state', { name: 'Masterswitch', states: { ON: 'ON', OFF: 'OFF' } }),
        'state.presence': writable('string', 'info', {
          name: 'Presence',
          states: { AWAY: 'Away', HOME: 'Home', AUTO: 'Auto' },
        }),
      }),
      device(`${HOME}.Weather`, ''),
      ...tree(`${HOME}.Weather`, {
        'outsideTemperature.celsius': CELSIUS,
        'outsideTemperature.fahrenheit': FAHRENHEIT,
      }),
    ],
    things: [
      {
        kind: 'climate',
        types: ['climate'],
        stateIds: [OUTSIDE],
        readings: [reading({ [OUTSIDE]: 4.5 }, { temperature: 4.5 })],
      },
      noSwitch(OUTSIDE, `${HOME}.Home.masterswitch`),
    ],
  },
];
