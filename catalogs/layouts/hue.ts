// Read from iobroker.hue 3.17.4.
import { isDeepStrictEqual } from 'node:util';
import type { Command, Model, StoredObject, Thing, Values, Write } from '../model.js';
import {
  anyOf,
  channel,
  command,
  device,
  exactly,
  idsOf,
  inOrder,
  type Matcher,
  near,
  reading,
  readOnly,
  state,
  valuesOf,
  writable,
  writeOnly,
} from './support/objects.js';

type Fields = Record<string, unknown>;
type States = Record<string, Fields>;

const NAME = 'Hall';
const ID = `hue.0.${NAME}`;
const at = (key: string) => `${ID}.${key}`;
const own = (values: Values) => valuesOf(ID, values);
const upTo = (max: number, role: string, more: Fields = {}) => writable('number', role, { min: 0, max, ...more });
const noSwitch = (...stateIds: string[]): Thing => ({ kind: 'no switch', types: [], stateIds });

const BRIDGE = device('hue.0', 'Hue Bridge');

function model(type: string, role: string, states: States, things: Thing[], values: Values = {}): Model {
  const objects: StoredObject[] = [
    BRIDGE,
    channel(ID, NAME, { role }, { id: '1', type, name: NAME }),
    ...Object.entries(states).map(([key, common]) =>
      state(at(key), { name: `${NAME}.${key}`, ...common }, { id: '1' }),
    ),
  ];
  return { name: `hue ${type}`, objects, states: own(values), things };
}

const REACHABLE = readOnly('boolean', 'indicator.reachable');
const SWITCH = writable('boolean', 'switch');
const PLUG: States = {
  on: writable('boolean', 'switch.light'),
  alert: writable('string', 'text'),
  mode: writable('string', 'text'),
  reachable: REACHABLE,
  updateable: readOnly('string', 'indicator.update'),
};
const DIMMING: States = {
  bri: upTo(254, 'level.dimmer'),
  level: upTo(100, 'level.dimmer'),
  command: writable('string', 'command'),
};
const kelvin = (min: number) => writable('number', 'level.color.temperature', { unit: '°K', min, max: 6536 });
const WHITES: States = { ct: kelvin(2000), colormode: readOnly('string', 'colormode') };
const COLORS: States = {
  hue: upTo(360, 'level.color.hue', { unit: '°' }),
  sat: upTo(254, 'level.color.saturation'),
  xy: writable('string', 'level.color.xy'),
  r: upTo(255, 'level.color.red'),
  g: upTo(255, 'level.color.green'),
  b: upTo(255, 'level.color.blue'),
  effect: writable('string', 'text'),
};

const LIT = { on: true, bri: 127, level: 50, reachable: true };
const DARK = own({ on: false, bri: 0, level: 0 });

/** A write to `command` with exactly these members. `on: true` may come first: after a level, it spoils the level. */
function json(expected: Record<string, number | boolean>): Matcher {
  const isExpected = (value: Write[1]) => {
    try {
      const members = JSON.parse(String(value)) as Fields;
      const startsWithOn = Object.keys(members)[0] === 'on' && ('bri' in expected || 'level' in expected);
      return isDeepStrictEqual(members, startsWithOn ? { on: true, ...expected } : expected);
    } catch {
      return false;
    }
  };
  return exactly([at('command'), isExpected]);
}

/** `on` is turned into full brightness, so it may come before a level and never after it. */
const dimsTo = (key: string, value: number) =>
  anyOf(exactly([at(key), near(value, 1)]), inOrder([at('on'), true], [at(key), near(value, 1)]));

const DIMMING_COMMANDS = [
  command({ power: true }, exactly([at('on'), true]), DARK),
  command({ power: false }, anyOf(exactly([at('on'), false]), exactly([at('level'), 0]), exactly([at('bri'), 0]))),
  command(
    { brightness: 40 },
    anyOf(dimsTo('level', 40), dimsTo('bri', 102), json({ level: 40 }), json({ bri: 102 })),
    DARK,
  ),
  command(
    { power: true, brightness: 40 },
    anyOf(dimsTo('level', 40), dimsTo('bri', 102), json({ level: 40 }), json({ bri: 102 })),
    DARK,
  ),
  command(
    { brightness: 40, fade: 3 },
    anyOf(json({ level: 40, transitiontime: 30 }), json({ bri: 102, transitiontime: 30 })),
  ),
];
const WHITE_COMMAND = command({ color_temperature: 3000 }, anyOf(exactly([at('ct'), 3000]), json({ ct: 3000 })));
function isBluePoint(value: Write[1]): boolean {
  const [x = NaN, y = NaN] = String(value).split(',').map(Number);
  return Math.hypot(x - 0.15, y - 0.06) < 0.04;
}
const BLUE_COMMAND = command(
  { color: '#0000ff' },
  anyOf(
    exactly([at('hue'), 240], [at('sat'), 254]),
    exactly([at('r'), 0], [at('g'), 0], [at('b'), 255]),
    exactly([at('xy'), isBluePoint]),
    json({ hue: 240, sat: 254 }),
    json({ r: 0, g: 0, b: 255 }),
  ),
);

function lamp(...moreCommands: Command[]): Thing {
  return {
    kind: 'light',
    types: ['light'],
    stateIds: idsOf(ID, 'on', 'bri', 'level'),
    commands: [...DIMMING_COMMANDS, ...moreCommands],
    readings: [
      reading({}, { power: true, brightness: 50 }),
      reading(DARK, { power: false }),
      ...(moreCommands.includes(WHITE_COMMAND)
        ? [reading(own({ ct: 2700, colormode: 'ct' }), { color_temperature: 2700 })]
        : []),
    ],
  };
}

const SENSOR: States = {
  on: SWITCH,
  reachable: REACHABLE,
  battery: readOnly('number', 'value.battery', { unit: '%' }),
  lastupdated: readOnly('string', 'date'),
  alert: writable('mixed', 'state'),
  ledindication: writable('mixed', 'state'),
  usertest: writable('mixed', 'state'),
};
const ENABLED = { on: true, reachable: true, battery: 80 };
const sensorModel = (type: string, states: States, things: Thing[]) =>
  model(type, type, { ...SENSOR, ...states }, [...things, noSwitch(at('on'))], ENABLED);

const CONTACT_DEVICE = 'hue.0.00000000-0000-0000-0000-0000000000d1';
const serviceId = (number: number) => `${CONTACT_DEVICE}.00000000-0000-0000-0000-0000000000e${number}`;
const [CONTACT, BATTERY, TAMPER] = [serviceId(1), serviceId(2), serviceId(3)];
const SCENE_ROOM = 'hue.0.00000000-0000-0000-0000-0000000000f1';
const SMART_SCENE = `${SCENE_ROOM}.00000000-0000-0000-0000-0000000000f2`;

export const MODELS: Model[] = [
  model('Dimmable light', 'light.dimmer', { ...PLUG, ...DIMMING }, [lamp()], LIT),
  model('Color temperature light', 'light.color', { ...PLUG, ...DIMMING, ...WHITES }, [lamp(WHITE_COMMAND)], LIT),
  model(
    'Extended color light',
    'light.color',
    { ...PLUG, ...DIMMING, ...WHITES, ...COLORS },
    [lamp(WHITE_COMMAND, BLUE_COMMAND)],
    LIT,
  ),
  model('On/Off plug-in unit', 'switch', PLUG, [
    {
      kind: 'switch',
      types: ['socket', 'light'],
      stateIds: [at('on')],
      commands: [
        command({ power: true }, exactly([at('on'), true])),
        command({ power: false }, exactly([at('on'), false])),
      ],
      readings: [reading(own({ on: true }), { power: true }), reading(own({ reachable: false }), { offline: true })],
    },
  ]),
  model(
    'Room',
    'Room',
    {
      ...DIMMING,
      ...COLORS,
      on: SWITCH,
      ct: kelvin(1802),
      colormode: readOnly('string', 'sensor.colormode'),
      alert: writable('string', 'switch'),
      effect: writable('string', 'switch'),
      anyOn: writable('boolean', 'indicator.switch'),
      allOn: writable('boolean', 'indicator.switch'),
      class: readOnly('string', 'indicator'),
      scene_relax: writeOnly('boolean', 'button', { name: 'Scene Relax' }),
    },
    [lamp(WHITE_COMMAND, BLUE_COMMAND), noSwitch(...idsOf(ID, 'alert', 'effect'))],
    { on: true, bri: 127, level: 50 },
  ),
  sensorModel('ZLLPresence', { presence: SWITCH, sensitivity: writable('mixed', 'state') }, [
    {
      kind: 'motion',
      types: ['motion'],
      stateIds: [at('presence')],
      readings: [
        reading(own({ presence: true }), { motion: true, battery: 80 }),
        reading(own({ presence: false }), { motion: false }),
      ],
    },
    noSwitch(at('presence')),
  ]),
  sensorModel(
    'ZLLLightLevel',
    {
      lightlevel: writable('number', 'lightlevel', { min: 0 }),
      dark: SWITCH,
      daylight: SWITCH,
      tholddark: writable('mixed', 'state'),
    },
    [
      // The bridge reports 10000 * log10(lux) + 1.
      {
        kind: 'light sensor',
        types: ['sensor', 'climate', 'motion'],
        stateIds: [at('lightlevel')],
        readings: [reading(own({ lightlevel: 20_001 }), { illuminance: 100 })],
      },
      noSwitch(...idsOf(ID, 'dark', 'daylight')),
    ],
  ),
  sensorModel('ZLLTemperature', { temperature: readOnly('number', 'indicator.temperature') }, [
    {
      kind: 'climate',
      types: ['climate'],
      stateIds: [at('temperature')],
      readings: [reading(own({ temperature: 19.52 }), { temperature: 19.52 })],
    },
  ]),
  sensorModel('ZLLSwitch', { buttonevent: readOnly('number', 'state') }, []),
  model('Daylight', 'Daylight', { on: SWITCH, daylight: SWITCH, configured: writable('mixed', 'state') }, [
    noSwitch(...idsOf(ID, 'on', 'daylight')),
  ]),
  {
    name: 'hue contact sensor',
    objects: [
      BRIDGE,
      device(CONTACT_DEVICE, NAME),
      state(CONTACT, readOnly('boolean', 'sensor.contact', { name: 'Contact State' }), { data: { type: 'contact' } }),
      state(BATTERY, readOnly('number', 'value.battery', { name: 'Battery Level', unit: '%' }), {
        data: { type: 'device_power' },
      }),
      state(TAMPER, readOnly('boolean', 'sensor.alarm', { name: 'Tamper Alarm' }), { data: { type: 'tamper' } }),
    ],
    states: { [BATTERY]: 80, [TAMPER]: false },
    things: [
      {
        kind: 'contact',
        types: ['contact', 'window', 'door'],
        stateIds: [CONTACT],
        readings: [
          reading({ [CONTACT]: true }, { open: true, battery: 80 }),
          reading({ [CONTACT]: false }, { open: false }),
        ],
      },
    ],
  },
  {
    name: 'hue smart scene',
    objects: [
      BRIDGE,
      channel(SCENE_ROOM, NAME),
      state(SMART_SCENE, { ...SWITCH, name: 'Natural light' }, { data: { type: 'smart_scene' } }),
    ],
    things: [noSwitch(SMART_SCENE)],
  },
];
