// Read from iobroker.deconz 1.7.7.
import type { Command, Model, Reading, Thing, Values, Write } from '../model.js';
import {
  allowing,
  anyOf,
  command,
  device,
  exactly,
  idsOf,
  inOrder,
  near,
  opening,
  reading,
  readOnly,
  state,
  valuesOf,
  writable,
  writeOnly,
} from './support/objects.js';

type Fields = Record<string, unknown>;

const NAME = 'Hall';
const LIGHT = 'deconz.0.Lights.1';
const GROUP = 'deconz.0.Groups.1';
const SENSOR = 'deconz.0.Sensors.1';

const upTo = (max: number, role: string, more: Fields = {}) => writable('number', role, { min: 0, max, ...more });
const SWITCH = writable('boolean', 'switch');

/** The adapter describes a state by its key alone, whichever device has it. */
const COMMONS = {
  action: writeOnly('string', 'argument'),
  alert: writable('string', 'state', {
    states: { none: 'none', select: 'select', lselect: 'lselect', blink: 'blink' },
  }),
  all_on: readOnly('boolean', 'indicator'),
  any_on: readOnly('boolean', 'indicator'),
  battery: readOnly('number', 'value.battery', { min: 0, max: 100, unit: '%' }),
  bri: upTo(255, 'level.brightness'),
  buttonevent: readOnly('number', 'state'),
  colormode: writable('string', 'state', { states: { hs: 'hs', xy: 'xy', ct: 'ct' } }),
  consumption: readOnly('number', 'value.power.consumption', { unit: 'Wh' }),
  ct: upTo(8000, 'level.color.temperature'),
  dark: readOnly('boolean', 'state'),
  dimdown: writeOnly('boolean', 'button'),
  dimspeed: writeOnly('number', 'level.dimspeed', { min: 1, max: 255 }),
  dimup: writeOnly('boolean', 'button'),
  displayflipped: SWITCH,
  duration: upTo(65_535, 'value', { unit: 's' }),
  externalsensortemp: writable('number', 'level.temperature', { min: -327.68, max: 327.67, unit: '°C' }),
  externalwindowopen: SWITCH,
  fire: readOnly('boolean', 'sensor.alarm.fire'),
  heatsetpoint: writable('number', 'level.temperature', { min: 5, max: 32, unit: '°C' }),
  hue: upTo(360, 'level.color.hue', { unit: '°' }),
  humidity: readOnly('number', 'value.humidity', { min: 0, max: 100, unit: '%' }),
  level: upTo(100, 'level.brightness', { unit: '%' }),
  lift: upTo(100, 'level.value'),
  lightlevel: readOnly('number', 'value'),
  lock: writable('mixed', 'state'),
  locked: SWITCH,
  lockstate: writable('mixed', 'state'),
  lowbattery: readOnly('boolean', 'indicator.lowbat'),
  lux: readOnly('number', 'value.brightness', { unit: 'Lux' }),
  mode: writable('string', 'state'),
  mountingmode: SWITCH,
  offset: writable('number', 'state', { min: -999, max: 999 }),
  on: SWITCH,
  open: readOnly('boolean', 'sensor.open'),
  power: readOnly('number', 'value.power', { unit: 'W' }),
  presence: readOnly('boolean', 'sensor.motion'),
  reachable: readOnly('boolean', 'indicator.reachable'),
  sat: upTo(255, 'level.color.saturation'),
  schedule_on: SWITCH,
  stop: writeOnly('boolean', 'button'),
  tampered: readOnly('boolean', 'state'),
  temperature: readOnly('number', 'value.temperature', { unit: '°C' }),
  tilt: upTo(100, 'level.value', { unit: '%' }),
  transitiontime: writable('number', 'state', { min: 0, unit: 's' }),
  usertest: SWITCH,
  valve: readOnly('number', 'value.valve', { unit: '%' }),
  water: readOnly('boolean', 'sensor.alarm.flood'),
  xy: writable('array', 'color.CIE'),
};
type Key = keyof typeof COMMONS;

const modelAt =
  (id: string, role: string) =>
  (type: string, keys: Key[], things: Thing[], values: Values = {}): Model => ({
    name: `deconz ${type}`,
    objects: [
      device(id, NAME, { role }, { id: '1', ...(role !== 'group' && { type }) }),
      ...keys.map((key) => state(`${id}.${key}`, { ...COMMONS[key], name: `${NAME} ${key}` })),
    ],
    states: valuesOf(id, values),
    things,
  });
const lightModel = modelAt(LIGHT, 'light');

const sets = (id: string, value: Write[1]) => exactly([id, value]);
const noSwitch = (...stateIds: string[]): Thing => ({ kind: 'no switch', types: [], stateIds });
const light = (values: Values) => valuesOf(LIGHT, values);

/** Everything below `Lights` gets these, except a blind, a plain on/off device and the gateway's radio. */
const DIMMING_KEYS: Key[] = ['transitiontime', 'level', 'dimspeed', 'dimup', 'dimdown', 'action'];
const LAMP_KEYS: Key[] = ['on', 'bri', 'alert', ...DIMMING_KEYS];
const COLOR_KEYS: Key[] = ['ct', 'colormode', 'hue', 'sat', 'xy'];
const LIT = { on: true, bri: 128, level: 50, transitiontime: 0 };

function lamp(id: string, { hasWhites = false, hasColors = false } = {}): Thing {
  const switchOn: Write = [`${id}.on`, true];
  const dims = anyOf(sets(`${id}.level`, 40), exactly([`${id}.bri`, near(102, 1)]));
  const fades = (level: Write) => inOrder([`${id}.transitiontime`, 3], level);
  const commands: Command[] = [
    command({ power: true }, exactly(switchOn), { [`${id}.on`]: false }),
    command({ power: false }, anyOf(sets(`${id}.on`, false), sets(`${id}.level`, 0), sets(`${id}.bri`, 0))),
    command({ brightness: 40 }, allowing(dims, switchOn)),
    command(
      { brightness: 40, fade: 3 },
      allowing(anyOf(fades([`${id}.level`, 40]), fades([`${id}.bri`, 102])), switchOn, [`${id}.transitiontime`, 0]),
    ),
  ];
  const readings: Reading[] = [
    reading({}, { power: true, brightness: 50 }),
    reading({ [`${id}.on`]: false }, { power: false }),
  ];
  if (hasWhites) {
    commands.push(command({ color_temperature: 4000 }, allowing(exactly([`${id}.ct`, near(250, 1)]), switchOn)));
    readings.push(reading(valuesOf(id, { ct: 370, colormode: 'ct' }), { color_temperature: 2703 }));
  }
  if (hasColors)
    commands.push(
      command({ color: '#0000ff' }, allowing(exactly([`${id}.hue`, 240], [`${id}.sat`, near(255, 1)]), switchOn)),
    );
  return { kind: 'light', types: ['light'], stateIds: idsOf(id, 'on', 'bri', 'level'), commands, readings };
}

const ON = `${LIGHT}.on`;
const LIFT = `${LIGHT}.lift`;

const BLIND: Thing = {
  kind: 'cover',
  types: ['blind'],
  stateIds: idsOf(LIGHT, 'lift', 'tilt', 'on', 'bri', 'level'),
  commands: [
    command({ position: 0 }, sets(LIFT, 100)),
    command({ position: 100 }, sets(LIFT, 0)),
    command({ position: 30 }, sets(LIFT, 70)),
    command({ tilt: 25 }, sets(`${LIGHT}.tilt`, 75)),
    command({ stop: true }, sets(`${LIGHT}.stop`, true)),
  ],
  readings: [
    reading(light({ lift: 80, tilt: 75, bri: 203, level: 80, on: true, open: false }), { position: 20, tilt: 25 }),
  ],
};

const LOCK: Thing = {
  kind: 'lock',
  types: ['lock'],
  stateIds: [ON, `${LIGHT}.level`],
  commands: [
    command({ locked: true }, sets(ON, true), { [ON]: false }),
    opening({ locked: false }, sets(ON, false), { [ON]: true }),
  ],
  readings: [reading({ [ON]: true }, { locked: true }), reading({ [ON]: false }, { locked: false })],
  // A level of 0 is sent as `on: false`, and `action` is sent as it is.
  openings: [
    [ON, false],
    [`${LIGHT}.level`, 0],
    [`${LIGHT}.action`, '"on": false'],
  ],
};

/** A sensor's `on` is the setting that enables it. */
function sensorModel(type: string, keys: Key[], ...things: Thing[]): Model {
  const settings = keys.filter((key) => COMMONS[key] === SWITCH);
  const all = [...things, noSwitch(...idsOf(SENSOR, 'on', ...settings))];
  return modelAt(SENSOR, 'sensor')(type, ['on', 'reachable', 'battery', ...keys], all, {
    on: true,
    reachable: true,
    battery: 80,
  });
}

function reporter(kind: string, types: string[], key: Key, name: string, ...values: (number | boolean)[]): Thing {
  const id = `${SENSOR}.${key}`;
  return { kind, types, stateIds: [id], readings: values.map((value) => reading({ [id]: value }, { [name]: value })) };
}

export const MODELS: Model[] = [
  lightModel('Dimmable light', [...LAMP_KEYS, 'reachable'], [lamp(LIGHT)], LIT),
  lightModel(
    'Color temperature light',
    [...LAMP_KEYS, 'reachable', 'ct', 'colormode'],
    [lamp(LIGHT, { hasWhites: true })],
    LIT,
  ),
  lightModel(
    'Extended color light',
    [...LAMP_KEYS, 'reachable', ...COLOR_KEYS],
    [lamp(LIGHT, { hasWhites: true, hasColors: true })],
    LIT,
  ),
  modelAt(GROUP, 'group')(
    'group',
    [...LAMP_KEYS, ...COLOR_KEYS, 'any_on', 'all_on'],
    [lamp(GROUP, { hasWhites: true, hasColors: true })],
    LIT,
  ),
  lightModel(
    'On/Off plug-in unit',
    ['on', 'alert', 'reachable'],
    [
      {
        kind: 'switch',
        types: ['socket', 'light'],
        stateIds: [ON],
        commands: [command({ power: true }, sets(ON, true)), command({ power: false }, sets(ON, false))],
        readings: [reading({ [ON]: true }, { power: true }), reading(light({ reachable: false }), { offline: true })],
      },
    ],
  ),
  lightModel('Configuration tool', ['on', 'reachable'], [noSwitch(ON)]),
  lightModel('Door Lock', ['on', 'alert', 'reachable', ...DIMMING_KEYS], [LOCK]),
  lightModel(
    'Warning device',
    ['alert', 'reachable', ...DIMMING_KEYS],
    [{ kind: 'siren', types: ['siren', 'other'], stateIds: idsOf(LIGHT, 'alert', 'level') }],
  ),
  modelAt(LIGHT, 'blind')(
    'Window covering device',
    ['lift', 'tilt', 'open', 'on', 'bri', 'level', 'sat', 'stop', 'reachable'],
    [BLIND],
  ),
  sensorModel(
    'ZHAThermostat',
    [
      'heatsetpoint',
      'externalsensortemp',
      'temperature',
      'valve',
      'mode',
      'offset',
      'locked',
      'displayflipped',
      'mountingmode',
      'externalwindowopen',
      'schedule_on',
    ],
    {
      kind: 'thermostat',
      types: ['thermostat'],
      stateIds: idsOf(SENSOR, 'heatsetpoint', 'externalsensortemp'),
      commands: [command({ temperature: 21.5 }, sets(`${SENSOR}.heatsetpoint`, 21.5))],
      readings: [
        reading(valuesOf(SENSOR, { heatsetpoint: 22, temperature: 19.5, externalsensortemp: -80 }), {
          target_temperature: 22,
          temperature: 19.5,
          battery: 80,
        }),
      ],
    },
  ),
  sensorModel(
    'ZHAOpenClose',
    ['open', 'temperature', 'tampered'],
    reporter('contact', ['contact', 'window', 'door'], 'open', 'open', true, false),
  ),
  sensorModel(
    'ZHAPresence',
    ['presence', 'duration', 'usertest', 'temperature'],
    reporter('motion', ['motion'], 'presence', 'motion', true, false),
  ),
  sensorModel(
    'ZHAFire',
    ['fire', 'lowbattery', 'tampered'],
    reporter('smoke', ['smoke_alarm'], 'fire', 'alarm', true, false),
  ),
  sensorModel(
    'ZHAWater',
    ['water', 'lowbattery', 'temperature'],
    reporter('leak', ['leak_alarm'], 'water', 'alarm', true, false),
  ),
  sensorModel(
    'ZHATemperature',
    ['temperature', 'offset'],
    reporter('climate', ['climate'], 'temperature', 'temperature', 19.5),
  ),
  sensorModel('ZHAHumidity', ['humidity', 'offset'], reporter('climate', ['climate'], 'humidity', 'humidity', 48)),
  sensorModel(
    'ZHALightLevel',
    ['lux', 'lightlevel', 'dark'],
    reporter('light sensor', ['sensor', 'climate'], 'lux', 'illuminance', 120),
  ),
  sensorModel('ZHAPower', ['power'], reporter('meter', ['meter'], 'power', 'consumption', 42)),
  sensorModel('ZHAConsumption', ['consumption'], {
    kind: 'meter',
    types: ['meter'],
    stateIds: [`${SENSOR}.consumption`],
  }),
  // The adapter drops a write to `lock`, so this lock only reports.
  sensorModel('ZHADoorLock', ['lock', 'lockstate'], {
    kind: 'lock sensor',
    types: ['lock'],
    stateIds: idsOf(SENSOR, 'lock', 'lockstate'),
    readings: [
      reading(valuesOf(SENSOR, { lockstate: 'locked' }), { locked: true }),
      reading(valuesOf(SENSOR, { lockstate: 'not fully locked', lock: true }), { locked: false }),
    ],
  }),
  sensorModel('ZHASwitch', ['buttonevent']),
];
