// Read from iobroker.fritzdect 2.6.2.
import type { Model, Thing, Values, Write } from '../model.js';
import {
  allowing,
  anyOf,
  channel,
  command,
  exactly,
  idsOf,
  near,
  reading,
  readOnly,
  statesOf,
  valuesOf,
  writable,
} from './support/objects.js';

type States = Record<string, Record<string, unknown>>;

const AIN = '000000000001';
const ID = `fritzdect.0.DECT_${AIN}`;
const at = (key: string) => `${ID}.${key}`;
const own = (values: Values) => valuesOf(ID, values);
const sets = (key: string, value: Write[1]) => exactly([at(key), value]);

const info = (name: string) => readOnly('string', 'info', { name });
const indicator = (name: string, type = 'boolean') => readOnly(type, 'indicator', { name });
const toggle = (name: string) => writable('boolean', 'switch', { name });
const button = (name: string) => writable('boolean', 'button', { name });
const measured = (name: string, min: number, max: number, unit: string) =>
  readOnly('number', 'value', { name, min, max, unit });
const control = (name: string, role: string, [min, max]: [number, number], unit: string) =>
  writable('number', role, { name, min, max, unit });

/** The channel's role comes from a bit mask, and is `switch` for lamps and contacts too. */
function model(product: string, role: string, states: States, things: Thing[], values: Values = {}): Model {
  const shared = {
    productname: info('Product Name'),
    present: indicator('device present'),
    txbusy: indicator('Trasmitting active'),
  };
  return {
    name: `fritzdect ${product}`,
    objects: [channel(ID, 'Study', { role }, { aid: AIN }), ...statesOf(ID, { ...shared, ...states })],
    states: own({ productname: product, present: true, ...values }),
    things,
  };
}

const THERMOMETER = {
  celsius: measured('Temperature', -30, 50, '°C'),
  offset: measured('Temperature Offset', -10, 10, '°C'),
};
const BATTERY = { battery: measured('Battery Charge State', 0, 100, '%'), batterylow: indicator('Battery Low State') };
const LEVELS = {
  level: control('level 0..255', 'value.level', [0, 255], ''),
  levelpercentage: control('level in %', 'value.level', [0, 100], '%'),
};
const ALERT = { state: indicator('Alert State') };
const POWER_COMMANDS = [
  command({ power: true }, sets('state', true), own({ state: false })),
  command({ power: false }, sets('state', false), own({ state: true })),
];

const PLUG = model(
  'FRITZ!DECT 200',
  'switch',
  {
    ...THERMOMETER,
    state: toggle('Switch Status and Control'),
    switchtype: info('Switch Type'),
    mode: info('Switch Mode'),
    lock: indicator('API Lock'),
    devicelock: indicator('Device (Button)lock'),
    power: measured('actual Power', 0, 40_000, 'W'),
    voltage: measured('actual Voltage', 0, 255, 'V'),
    energy: measured('Energy consumption', 0, 9_999_999_999, 'Wh'),
  },
  [
    {
      kind: 'switch',
      types: ['socket'],
      stateIds: [at('state')],
      commands: POWER_COMMANDS,
      readings: [
        reading(own({ state: true, power: 42.5 }), { power: true, consumption: 42.5 }),
        reading(own({ present: false }), { offline: true }),
      ],
    },
  ],
);

const THERMOSTAT = model(
  'FRITZ!DECT 301',
  'thermo.heat',
  {
    ...THERMOMETER,
    ...BATTERY,
    tist: measured('Actual temperature', 0, 65, '°C'),
    tsoll: control('Setpoint Temperature', 'value.temperature', [0, 35], '°C'),
    lasttarget: readOnly('number', 'value.temperature', { name: 'last setting of target temp', unit: '°C' }),
    komfort: measured('comfort temperature', 8, 32, '°C'),
    absenk: measured('reduced (night) temperature', 8, 32, '°C'),
    tchange: measured('Temp after next change', 0, 128, '°C'),
    hkrmode: writable('number', 'value', {
      name: 'Thermostat operation mode (0=auto, 1=closed, 2=open)',
      min: 0,
      max: 2,
    }),
    operationmode: indicator('Current operation mode', 'string'),
    setmodeauto: button('Switch MODE AUTO'),
    setmodeoff: button('Switch MODE OFF'),
    setmodeon: button('Switch MODE ON'),
    boostactive: toggle('Boost active status and cmd'),
    boostactivetime: control('boost active time for cmd', 'value', [0, 1440], 'min'),
    windowopenactiv: toggle('Window open status and cmd'),
    windowopenactivetime: control('window open active time for cmd', 'value', [0, 1440], 'min'),
    lock: indicator('Thermostat UI/API lock'),
    devicelock: indicator('device lock, button lock'),
  },
  [
    {
      kind: 'thermostat',
      types: ['thermostat'],
      stateIds: [at('tsoll')],
      commands: [
        command({ temperature: 21.5 }, sets('tsoll', 21.5)),
        command({ power: false }, anyOf(sets('hkrmode', 1), sets('setmodeoff', true))),
        // Mode 2 and `setmodeon` open the valve fully, whatever the temperature.
        command(
          { power: true },
          anyOf(sets('hkrmode', 0), sets('setmodeauto', true)),
          own({ hkrmode: 1, operationmode: 'Off' }),
        ),
        command({ action: 'boost' }, sets('boostactive', true)),
      ],
      readings: [
        reading(own({ tsoll: 22, tist: 19.5, celsius: 19.5, lasttarget: 22, battery: 80 }), {
          target_temperature: 22,
          temperature: 19.5,
          battery: 80,
        }),
        reading(own({ hkrmode: 1, operationmode: 'Off' }), { power: false }),
      ],
    },
    { kind: 'no switch', types: [], stateIds: idsOf(ID, 'boostactive', 'windowopenactiv') },
  ],
  { tsoll: 20, hkrmode: 0, operationmode: 'Auto', boostactivetime: 5 },
);

const SWITCH_ON: Write = [at('state'), true];
const LAMP = model(
  'FRITZ!DECT 500',
  'switch',
  {
    ...LEVELS,
    state: toggle('Simple ON/OFF state and cmd'),
    switchtype: info('Switch Type'),
    hue: control('HUE color', 'value.hue', [0, 359], '°'),
    saturation: control('Saturation', 'value.saturation', [0, 255], ''),
    unmapped_hue: control('unmapped hue value', 'value.hue', [0, 359], '°'),
    unmapped_saturation: control('unmapped saturation value', 'value.saturation', [0, 255], ''),
    temperature: control('color temperature', 'value.temperature', [2700, 6500], 'K'),
    current_mode: indicator('current color mode', 'number'),
  },
  [
    {
      kind: 'light',
      types: ['light'],
      stateIds: idsOf(ID, 'state', 'level', 'levelpercentage', 'temperature'),
      commands: [
        ...POWER_COMMANDS,
        command({ brightness: 40 }, allowing(anyOf(sets('levelpercentage', 40), sets('level', 102)), SWITCH_ON)),
        command({ color_temperature: 3400 }, allowing(sets('temperature', 3400), SWITCH_ON)),
        command(
          { color: '#0000ff' },
          allowing(
            anyOf(
              exactly([at('unmapped_hue'), 240], [at('unmapped_saturation'), 255]),
              exactly([at('hue'), 240], [at('saturation'), 255]),
            ),
            SWITCH_ON,
          ),
        ),
      ],
      readings: [
        reading(own({ level: 153, levelpercentage: 60, temperature: 2700, current_mode: 4 }), {
          power: true,
          brightness: 60,
          color_temperature: 2700,
        }),
      ],
    },
  ],
  { state: true },
);

const lowersTo = (percent: number) =>
  anyOf(sets('levelpercentage', percent), exactly([at('level'), near(percent * 2.55, 1)]));
const BLIND = model(
  'Rollotron 1213',
  'blinds',
  {
    ...LEVELS,
    ...ALERT,
    blindsopen: button('Switch open'),
    blindsclose: button('Switch close'),
    blindsstop: button('Switch STOP'),
    endpositionsset: indicator('Endposition Setting'),
    mode: info('Blind Mode'),
  },
  [
    {
      kind: 'cover',
      types: ['blind'],
      stateIds: idsOf(ID, 'level', 'levelpercentage', 'blindsopen', 'blindsclose'),
      commands: [
        command({ position: 0 }, anyOf(lowersTo(100), sets('blindsclose', true))),
        command({ position: 100 }, anyOf(lowersTo(0), sets('blindsopen', true))),
        command({ position: 30 }, lowersTo(70)),
        command({ stop: true }, sets('blindsstop', true)),
      ],
      readings: [reading(own({ level: 204, levelpercentage: 80 }), { position: 20 })],
    },
  ],
);

const CONTACT = model(
  'FRITZ!DECT 350',
  'switch',
  { ...ALERT, ...BATTERY, lastalertchgtimestamp: readOnly('string', 'date', { name: 'Alert last Time' }) },
  [
    {
      kind: 'contact',
      // The objects of a contact, a motion detector and a smoke detector are the same.
      types: ['contact', 'window', 'door', 'sensor'],
      stateIds: [at('state')],
    },
  ],
);

const WALL_SENSOR = model(
  'FRITZ!DECT 440',
  'thermo',
  { ...THERMOMETER, ...BATTERY, rel_humidity: measured('relative Humidity', 0, 100, '%') },
  [
    {
      kind: 'climate',
      types: ['climate'],
      stateIds: idsOf(ID, 'celsius', 'rel_humidity'),
      readings: [
        reading(own({ celsius: 19.5, offset: -1, rel_humidity: 48, battery: 80 }), {
          temperature: 19.5,
          humidity: 48,
          battery: 80,
        }),
      ],
    },
  ],
);

export const MODELS: Model[] = [PLUG, THERMOSTAT, LAMP, BLIND, CONTACT, WALL_SENSOR];
