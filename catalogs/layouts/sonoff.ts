// Read from iobroker.sonoff 4.2.1.
import type { Model, Thing } from '../model.js';
import {
  allowing,
  anyOf,
  channel,
  command,
  exactly,
  near,
  oneOf,
  reading,
  readOnly,
  state,
  type statesOf,
  writable,
} from './support/objects.js';
import { climate, extended, noSwitch, RELAY_TYPES, switched } from './support/simple-things.js';

type Commons = Parameters<typeof statesOf>[1];

const RELAY = writable('boolean', 'switch', { storeMap: true });
const PERCENT = { min: 0, max: 100 };
const DIMMER = writable('number', 'level.dimmer', PERCENT);
const MIRED = writable('number', 'level.color.temp', { min: 153, max: 500 });
const LIGHT_OPTIONS = {
  Fade: writable('boolean', 'switch'),
  Speed: writable('number', 'value'),
  LedTable: readOnly('string', 'state'),
};
const COLOR_PART_POWER = writable('boolean', 'switch.light', { storeMap: true });

function tasmota(
  name: string,
  clientId: string,
  commons: Commons,
  things: (at: (key: string) => string) => Thing[],
): Model {
  const id = `sonoff.0.${clientId}`;
  const all = {
    alive: readOnly('boolean', 'indicator.reachable'),
    Time: writable('string', 'state'),
    Uptime: readOnly('mixed', 'state'),
    Wifi_RSSI: readOnly('number', 'value.rssi'),
    'INFO.Module': readOnly('string', 'state'),
    ...commons,
  };
  const states = Object.entries(all).map(([key, common]) =>
    state(`${id}.${key}`, { name: `${clientId} ${key.replaceAll('.', ' ')}`, ...common }),
  );
  return {
    name,
    objects: [channel(id, clientId, { desc: '' }, { clientId }), ...states],
    states: { [`${id}.alive`]: true },
    things: things((key) => `${id}.${key}`),
  };
}

function dimmer(at: (key: string) => string): Thing {
  return extended(switched('light', ['light'], at('POWER')), {
    stateIds: [at('Dimmer')],
    commands: [command({ brightness: 40 }, allowing(exactly([at('Dimmer'), 40]), [at('POWER'), true]))],
    readings: [reading({ [at('POWER')]: true, [at('Dimmer')]: 40 }, { brightness: 40 })],
  });
}

function tunableWhite(at: (key: string) => string): Thing {
  return extended(dimmer(at), {
    commands: [command({ color_temperature: 4000 }, allowing(exactly([at('CT'), near(250, 1)]), [at('POWER'), true]))],
    readings: [reading({ [at('POWER')]: true, [at('CT')]: 250 }, { color_temperature: 4000 })],
  });
}

function shutterStates(index: number): Commons {
  const percent = { ...PERCENT, unit: '%' };
  return {
    [`POWER${2 * index - 1}`]: RELAY,
    [`POWER${2 * index}`]: RELAY,
    [`Shutter${index}_Position`]: writable('number', 'level.blind', percent),
    [`Shutter${index}_Direction`]: readOnly('number', 'value'),
    [`Shutter${index}_Target`]: readOnly('number', 'value', percent),
    [`Shutter${index}_Tilt`]: writable('number', 'level.tilt', percent),
    [`SHUTTER${index}`]: readOnly('number', 'state'),
  };
}

function shutter(at: (key: string) => string, index: number): Thing[] {
  const position = at(`Shutter${index}_Position`);
  const cover = {
    kind: 'cover',
    types: ['blind'],
    stateIds: [position],
    commands: [0, 30, 100].map((percent) => command({ position: percent }, exactly([position, percent]))),
    readings: [
      reading({ [position]: 30, [at(`Shutter${index}_Target`)]: 80 }, { position: 30 }),
      reading({ [position]: 30, [at(`Shutter${index}_Direction`)]: -1 }, { moving: true }),
    ],
  };
  return [cover, noSwitch(at(`POWER${2 * index - 1}`), at(`POWER${2 * index}`))];
}

export const MODELS: Model[] = [
  tasmota(
    'Relay with a wall switch input',
    'DVES_0A0001',
    { POWER: RELAY, Switch1: writable('boolean', 'switch') },
    (at) => [
      extended(switched('socket', RELAY_TYPES, at('POWER')), {
        readings: [reading({ [at('alive')]: false }, { offline: true })],
      }),
      noSwitch(at('Switch1')),
    ],
  ),
  tasmota(
    'Metering plug',
    'DVES_0A0002',
    {
      POWER: RELAY,
      ENERGY_Power: readOnly('number', 'value.power', { unit: 'W' }),
      ENERGY_ApparentPower: readOnly('number', 'value.power.consumption', { unit: 'VA' }),
      ENERGY_ReactivePower: readOnly('number', 'value.power.consumption', { unit: 'var' }),
      ENERGY_Today: readOnly('number', 'value.power.consumption', { unit: 'kWh' }),
      ENERGY_Total: readOnly('number', 'value.power.consumption', { unit: 'kWh' }),
      ENERGY_Yesterday: readOnly('number', 'value.power.consumption', { unit: 'kWh' }),
      ENERGY_Voltage: readOnly('number', 'value.voltage', { unit: 'V' }),
    },
    (at) => [
      extended(switched('socket', ['socket'], at('POWER')), {
        readings: [
          reading({ [at('ENERGY_Power')]: 42, [at('ENERGY_ApparentPower')]: 55 }, { consumption: 42 }),
          reading({ [at('ENERGY_Total')]: 120, [at('ENERGY_Today')]: 1, [at('ENERGY_Yesterday')]: 2 }, { energy: 120 }),
        ],
      }),
    ],
  ),
  tasmota('Four relays', 'DVES_0A0003', { POWER1: RELAY, POWER2: RELAY, POWER3: RELAY, POWER4: RELAY }, (at) =>
    [1, 2, 3, 4].map((index) => switched('socket', RELAY_TYPES, at(`POWER${index}`))),
  ),
  tasmota(
    'Relay with a climate sensor',
    'DVES_0A0004',
    {
      POWER: RELAY,
      AM2301_Temperature: readOnly('number', 'value.temperature', { unit: 'C' }),
      AM2301_DewPoint: readOnly('number', 'value.temperature', { unit: '°C' }),
      AM2301_Humidity: readOnly('number', 'value.humidity', { unit: '%' }),
    },
    (at) => [
      switched('socket', RELAY_TYPES, at('POWER')),
      { ...climate(at('AM2301_Temperature'), at('AM2301_Humidity')), types: ['climate', ...RELAY_TYPES] },
    ],
  ),
  tasmota(
    'Climate sensor',
    'DVES_0A0005',
    {
      BME280_DewPoint: readOnly('number', 'value.temperature', { unit: '°C' }),
      BME280_Temperature: readOnly('number', 'value.temperature', { unit: 'C' }),
      BME280_Humidity: readOnly('number', 'value.humidity', { unit: '%' }),
      BME280_Pressure: readOnly('number', 'value.pressure', { unit: 'hPa' }),
    },
    (at) => [climate(at('BME280_Temperature'), at('BME280_Humidity'))],
  ),
  tasmota('Dimmer', 'DVES_0A0006', { POWER: RELAY, Dimmer: DIMMER, ...LIGHT_OPTIONS }, (at) => [
    dimmer(at),
    noSwitch(at('Fade')),
  ]),
  tasmota(
    'Colour bulb',
    'DVES_0A0007',
    {
      POWER: RELAY,
      Dimmer: DIMMER,
      CT: MIRED,
      Color: writable('string', 'level.color.rgbcwww'),
      HSBColor: writable('string', 'value.hsb'),
      Hue: writable('number', 'level.color.hue', { min: 0, max: 360 }),
      Saturation: writable('number', 'level.color.saturation', { min: 0, max: 255 }),
      Red: writable('number', 'level.color.red', PERCENT),
      Green: writable('number', 'level.color.green', PERCENT),
      Blue: writable('number', 'level.color.blue', PERCENT),
      CW: writable('number', 'level.color.coldwhite'),
      WW: writable('number', 'level.color.white'),
      RGB_POWER: COLOR_PART_POWER,
      CW_POWER: COLOR_PART_POWER,
      WW_POWER: COLOR_PART_POWER,
      modeLedExor: writable('boolean', 'switch'),
      modeReadColors: writable('boolean', 'switch'),
      ...LIGHT_OPTIONS,
    },
    (at) => [
      extended(tunableWhite(at), {
        commands: [
          command(
            { color: '#0000ff' },
            allowing(
              anyOf(
                exactly([at('Color'), oneOf('#0000ff', '#0000FF')]),
                // The adapter caps saturation at 100, whatever the object declares.
                exactly([at('Hue'), 240], [at('Saturation'), oneOf(100, 255)]),
              ),
              [at('POWER'), true],
            ),
          ),
        ],
      }),
      noSwitch(at('modeLedExor'), at('modeReadColors'), at('Fade')),
      // Switching these off turns a part of the colour black, and leaves the lamp powered.
      noSwitch(at('RGB_POWER'), at('CW_POWER'), at('WW_POWER')),
    ],
  ),
  tasmota('Shutter', 'DVES_0A0008', shutterStates(1), (at) => shutter(at, 1)),
  tasmota('Two shutters', 'DVES_0A0009', { ...shutterStates(1), ...shutterStates(2) }, (at) => [
    ...shutter(at, 1),
    ...shutter(at, 2),
  ]),
  tasmota(
    'Relay in the object tree layout',
    'DVES_0A000A',
    {
      POWER: RELAY,
      'STATE.POWER': RELAY,
      'SENSOR.ENERGY.Power': readOnly('number', 'value.power', { unit: 'W' }),
    },
    (at) => [
      {
        kind: 'socket',
        types: RELAY_TYPES,
        stateIds: [at('POWER')],
        commands: [command({ power: true }, anyOf(exactly([at('POWER'), true]), exactly([at('STATE.POWER'), true])))],
        readings: [reading({ [at('POWER')]: true, [at('STATE.POWER')]: false }, { power: true })],
      },
    ],
  ),
  // The plug's on and off arrive as 1 and 0 in a state that is declared as watts.
  tasmota(
    'Zigbee bridge with a plug',
    'DVES_0A000B',
    { ZbReceived_0x0856_Power: readOnly('number', 'value.power', { unit: 'W' }) },
    (at) => [noSwitch(at('ZbReceived_0x0856_Power'))],
  ),
  tasmota(
    'OpenBeken bulb',
    'obk0A000C',
    {
      led_enableAll: writable('boolean', 'switch.light'),
      led_dimmer: writable('number', 'level.dimmer', { ...PERCENT, unit: '%' }),
      led_temperature: writable('number', 'level.color.temperature', { min: 154, max: 500 }),
    },
    (at) => [
      extended(switched('light', ['light'], at('led_enableAll')), {
        commands: [
          command({ brightness: 40 }, allowing(exactly([at('led_dimmer'), 40]), [at('led_enableAll'), true])),
          command(
            { color_temperature: 4000 },
            allowing(exactly([at('led_temperature'), near(250, 1)]), [at('led_enableAll'), true]),
          ),
        ],
      }),
    ],
  ),
];
