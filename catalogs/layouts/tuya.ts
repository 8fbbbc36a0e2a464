// Read from iobroker.tuya 3.18.2. The data points are those of products in its schema table.
import type { Model, Thing } from '../model.js';
import {
  allowing,
  anyOf,
  command,
  device,
  exactly,
  near,
  oneOf,
  reading,
  readOnly,
  state,
  statesOf,
  valuesOf,
  writable,
} from './support/objects.js';
import {
  bothWays,
  climate,
  contact,
  extended,
  guarded,
  leak,
  motion,
  noSwitch,
  RELAY_TYPES,
  smoke,
  switched,
  thermostat,
} from './support/simple-things.js';

type Fields = Record<string, unknown>;
type Mode = 'rw' | 'ro' | 'wr';

interface DataPoint {
  common: Fields;
  native: { id: number; code: string; mode: Mode; type: string; property: Fields };
}

function dataPoint(id: number, code: string, mode: Mode, property: Fields, common: Fields): DataPoint {
  return {
    common: { name: code, read: true, write: mode !== 'ro', ...common },
    native: { id, code, mode, type: 'obj', property },
  };
}

const numberRole = (mode: Mode): string => (mode === 'ro' ? 'value' : 'level');

function flag(id: number, code: string, mode: Mode = 'rw'): DataPoint {
  return dataPoint(id, code, mode, { type: 'bool' }, { type: 'boolean', role: mode === 'ro' ? 'sensor' : 'switch' });
}

function text(id: number, code: string): DataPoint {
  return dataPoint(id, code, 'rw', { type: 'string' }, { type: 'string', role: 'text' });
}

/** The state holds the label's index. */
function choice(id: number, code: string, mode: Mode, labels: string): DataPoint {
  const range = labels.split(' ');
  return dataPoint(
    id,
    code,
    mode,
    { type: 'enum', range },
    { type: 'number', role: numberRole(mode), states: Object.fromEntries(range.entries()) },
  );
}

/** The adapter divides the device's range and values by 10 to the power of `scale`. */
function amount(
  id: number,
  code: string,
  mode: Mode,
  [min, max]: [number, number],
  unit?: string,
  scale = 0,
): DataPoint {
  return dataPoint(
    id,
    code,
    mode,
    { type: 'value', min, max, scale, unit },
    {
      type: 'number',
      role: numberRole(mode),
      min: min / 10 ** scale,
      max: max / 10 ** scale,
      unit,
      ...(scale > 0 && { scale }),
    },
  );
}

/** The adapter makes percent of this one code and range, though the device declares no scale. */
function percentBrightness(id: number): DataPoint {
  const { common } = amount(id, 'bright_value', 'rw', [10, 1000], '%', 1);
  return { ...amount(id, 'bright_value', 'rw', [10, 1000]), common };
}

type At = (dataPointId: number | string) => string;

function product(name: string, serial: number, points: DataPoint[], things: (at: At) => Thing[]): Model {
  const id = `tuya.0.bf${String(serial).padStart(20, '0')}`;
  const at: At = (key) => `${id}.${key}`;
  const colors = points.filter(({ native }) => native.code === 'colour_data');
  return {
    name,
    objects: [
      device(id, `Unit ${serial}`, {}, { schema: points.map(({ native }) => native) }),
      ...statesOf(id, {
        online: readOnly('boolean', 'indicator.reachable', { name: 'Local connection status' }),
        ip: writable('string', 'info.ip', { name: 'Device IP' }),
        noLocalConnection: writable('boolean', 'switch.enable', { name: 'Do not connect locally to this device' }),
      }),
      ...points.map(({ common, native }) => state(at(native.id), common, native)),
      ...colors.map(({ native }) =>
        state(at(`${native.id}-rgb`), writable('string', 'level.color.rgb', { name: 'colour_data RGB' })),
      ),
    ],
    states: valuesOf(id, { online: true, noLocalConnection: false }),
    things: [...things(at), noSwitch(at('noLocalConnection'))],
  };
}

const countdown = (id: number, code: string) => amount(id, code, 'rw', [0, 86400], 's');
const battery = (id: number) => amount(id, 'battery_percentage', 'ro', [0, 100], '%');

function dimmable(power: string, level: string, expected: ReturnType<typeof near>): Thing {
  return extended(switched('light', ['light'], power), {
    stateIds: [level],
    commands: [command({ brightness: 40 }, allowing(exactly([level, expected]), [power, true]))],
  });
}

/** Nothing says which end of the percent scale is open, so only the labels and the middle are certain. */
function cover(at: At, statusId: string): Thing {
  return {
    kind: 'cover',
    types: ['blind'],
    stateIds: [at(1), at(2)],
    commands: [
      command({ position: 100 }, exactly([at(1), 0])),
      command({ position: 0 }, exactly([at(1), 2])),
      command({ position: 50 }, exactly([at(2), 50])),
      command({ stop: true }, exactly([at(1), 1])),
    ],
    readings: [reading({ [at(2)]: 90, [statusId]: 50 }, { position: 50 })],
  };
}

const COVER_CONTROLS = [
  choice(1, 'control', 'rw', 'open stop close continue'),
  amount(2, 'percent_control', 'rw', [0, 100], '%'),
];

export const MODELS: Model[] = [
  product(
    'Metering plug',
    1,
    [
      flag(1, 'switch_1'),
      countdown(9, 'countdown_1'),
      amount(19, 'cur_power', 'ro', [0, 80000], 'W', 1),
      amount(20, 'cur_voltage', 'ro', [0, 5000], 'V', 1),
      choice(38, 'relay_status', 'rw', 'off on memory'),
      flag(39, 'overcharge_switch'),
      choice(40, 'light_mode', 'rw', 'relay pos none on'),
      flag(41, 'child_lock'),
    ],
    (at) => [
      extended(switched('socket', ['socket'], at(1)), { readings: [reading({ [at(19)]: 42 }, { consumption: 42 })] }),
      noSwitch(at(39), at(41)),
    ],
  ),
  product(
    'Three relays',
    2,
    [1, 2, 3].flatMap((index) => [flag(index, `switch_${index}`), countdown(8 + index, `countdown_${index}`)]),
    (at) => [1, 2, 3].map((index) => switched('socket', RELAY_TYPES, at(index))),
  ),
  product(
    'Colour bulb',
    3,
    [
      flag(20, 'switch_led'),
      choice(21, 'work_mode', 'rw', 'white colour scene music'),
      percentBrightness(22),
      amount(23, 'temp_value', 'rw', [0, 1000]),
      text(24, 'colour_data'),
      countdown(26, 'countdown'),
      flag(34, 'do_not_disturb'),
    ],
    (at) => [
      extended(dimmable(at(20), at(22), near(40, 1)), {
        commands: [
          command(
            { color: '#0000ff' },
            allowing(exactly([at('24-rgb'), oneOf('#0000ff', '#0000FF')]), [at(20), true], [at(21), 1]),
          ),
        ],
      }),
      noSwitch(at(34)),
    ],
  ),
  product(
    'Older bulb',
    4,
    [
      flag(1, 'led_switch'),
      choice(2, 'work_mode', 'rw', 'white colour scene'),
      amount(3, 'bright_value', 'rw', [25, 255]),
      amount(4, 'temp_value', 'rw', [0, 255]),
      text(5, 'colour_data'),
    ],
    (at) => [dimmable(at(1), at(3), near(110, 9))],
  ),
  product(
    'Wall dimmer',
    5,
    [
      flag(1, 'switch_led_1'),
      amount(2, 'bright_value_1', 'rw', [10, 1000]),
      amount(3, 'brightness_min_1', 'rw', [10, 1000]),
      choice(4, 'led_type_1', 'rw', 'led incandescent halogen'),
    ],
    (at) => [dimmable(at(1), at(2), near(403, 4))],
  ),
  product(
    'Cover motor',
    6,
    [
      ...COVER_CONTROLS,
      amount(3, 'percent_state', 'ro', [0, 100], '%'),
      choice(5, 'control_back', 'rw', 'forward back'),
      choice(7, 'work_state', 'ro', 'opening closing'),
      flag(102, 'reset_limit'),
      flag(103, 'up_confirm'),
    ],
    (at) => [cover(at, at(3)), noSwitch(at(102), at(103))],
  ),
  product(
    'Cover switch',
    7,
    [...COVER_CONTROLS, choice(3, 'cur_calibration', 'rw', 'start end'), flag(7, 'backlight_switch')],
    (at) => [cover(at, at(2)), noSwitch(at(7))],
  ),
  product(
    'Garage door opener',
    8,
    [
      flag(1, 'switch_1'),
      countdown(2, 'countdown_1'),
      flag(3, 'doorcontact_state', 'ro'),
      amount(4, 'door_time_1', 'rw', [10, 120], 's'),
      choice(6, 'door_control_1', 'rw', 'open close'),
      flag(11, 'voice_control_1'),
      choice(12, 'door_state_1', 'rw', 'unclosed_time close_time_alarm none'),
    ],
    (at) => [
      {
        ...guarded('gate', ['gate'], [...bothWays(at(1)), [at(6), 0]]),
        readings: [reading({ [at(3)]: true }, { open: true })],
      },
    ],
  ),
  product(
    'Lock',
    9,
    [
      amount(8, 'residual_electricity', 'ro', [-1, 100]),
      amount(19, 'unlock_ble', 'ro', [0, 999]),
      flag(33, 'automatic_lock'),
      flag(46, 'manual_lock'),
      flag(47, 'lock_motor_state', 'ro'),
    ],
    (at) => [guarded('lock', ['lock'], bothWays(at(46))), noSwitch(at(33))],
  ),
  product(
    'Garage door opener with only a relay',
    25,
    [flag(1, 'switch_1'), countdown(2, 'countdown_1'), flag(3, 'doorcontact_state', 'ro')],
    (at) => [guarded('gate', ['gate'], bothWays(at(1)))],
  ),
  product('Lock with a writable motor state', 26, [flag(40, 'lock_motor_state')], (at) => [
    guarded('lock', ['lock'], bothWays(at(40))),
  ]),
  product(
    'Alarm system',
    10,
    [
      choice(1, 'master_mode', 'rw', 'disarmed arm home sos'),
      amount(2, 'delay_set', 'rw', [0, 256], 's'),
      flag(4, 'switch_alarm_sound'),
    ],
    (at) => [guarded('alarm system', ['alarm_system'], [[at(1), 0]]), noSwitch(at(4))],
  ),
  product(
    'Alarm system with its modes in another order',
    11,
    [choice(1, 'master_mode', 'rw', 'arm home sos disarmed')],
    (at) => [guarded('alarm system', ['alarm_system'], [[at(1), 3]])],
  ),
  product(
    'Radiator valve',
    12,
    [
      amount(2, 'temp_set', 'rw', [50, 300], '°C', 1),
      amount(3, 'temp_current', 'ro', [0, 500], '°C', 1),
      choice(4, 'mode', 'rw', 'freeze auto manual install'),
      flag(7, 'child_lock'),
      choice(17, 'window_state', 'ro', 'open close'),
      flag(18, 'window_check'),
      choice(19, 'valve_state', 'ro', 'open close'),
      battery(21),
      amount(102, 'cloud_temp', 'rw', [50, 300], '℃', 1),
    ],
    (at) => [
      extended(thermostat(at(2), at(3)), { commands: [command({ mode: 'manual' }, exactly([at(4), 2]))] }),
      noSwitch(at(7), at(18)),
    ],
  ),
  product(
    'Wall thermostat',
    13,
    [
      flag(1, 'Power'),
      amount(2, 'TempSet', 'rw', [0, 450], '℃', 1),
      amount(3, 'TempCurrent', 'ro', [-50, 500], '℃', 1),
      flag(101, 'Tempchange'),
    ],
    (at) => [
      extended(thermostat(at(2), at(3)), {
        stateIds: [at(1)],
        commands: [command({ power: false }, exactly([at(1), false]))],
      }),
    ],
  ),
  product(
    'Fan',
    14,
    [
      flag(1, 'switch'),
      choice(2, 'mode', 'rw', 'normal sleep nature'),
      amount(3, 'fan_speed', 'rw', [1, 6]),
      choice(8, 'fan_direction', 'rw', 'forward reverse'),
    ],
    (at) => [
      extended(switched('fan', ['fan'], at(1)), {
        commands: [command({ fan_speed: 100 }, allowing(exactly([at(3), 6]), [at(1), true]))],
      }),
    ],
  ),
  product(
    'Ceiling fan with a light',
    15,
    [
      flag(20, 'switch_led'),
      flag(60, 'fan_switch'),
      amount(62, 'fan_speed', 'rw', [1, 6]),
      choice(63, 'fan_direction', 'rw', 'forward reverse'),
    ],
    (at) => [switched('light', ['light'], at(20)), switched('fan', ['fan'], at(60))],
  ),
  product(
    'Vacuum cleaner',
    16,
    [
      flag(1, 'switch'),
      amount(14, 'electricity_left', 'ro', [0, 100], '％'),
      flag(25, 'power_go'),
      choice(27, 'mode', 'rw', 'standby smart spiral single wall_follow chargego'),
      choice(
        28,
        'status',
        'ro',
        'standby working fault sleep workcompleted charging chargecompleted pause cleanning mopping docking',
      ),
      flag(29, 'seek', 'wr'),
      choice(30, 'suction', 'rw', 'low normal high'),
    ],
    (at) => [
      {
        kind: 'vacuum',
        types: ['vacuum'],
        stateIds: [at(1), at(25), at(27)],
        commands: [
          command(
            { action: 'start' },
            anyOf(exactly([at(25), true]), exactly([at(27), 1]), exactly([at(25), true], [at(27), 1])),
          ),
          command({ action: 'dock' }, exactly([at(27), 5])),
        ],
        readings: [reading({ [at(28)]: 5 }, { docked: true })],
      },
    ],
  ),
  product(
    'Camera',
    17,
    [
      flag(101, 'basic_indicator'),
      flag(103, 'basic_flip'),
      flag(111, 'sd_format'),
      flag(134, 'motion_switch'),
      flag(150, 'record_switch'),
    ],
    (at) => [noSwitch(at(101), at(103), at(111), at(134), at(150))],
  ),
  product('Contact', 18, [flag(1, 'doorcontact_state', 'ro'), battery(2)], (at) => [
    extended(contact(at(1)), { readings: [reading({ [at(2)]: 80 }, { battery: 80 })] }),
  ]),
  product('Motion sensor', 19, [choice(1, 'pir_state', 'ro', 'pir none')], (at) => [motion(at(1), 0, 1)]),
  product('Presence sensor', 20, [choice(1, 'presence_state', 'ro', 'none presence')], (at) => [motion(at(1), 1, 0)]),
  product('Smoke alarm', 21, [choice(1, 'smoke_sensor_state', 'ro', 'alarm normal')], (at) => [smoke(at(1), 0, 1)]),
  product('Gas alarm', 22, [choice(1, 'gas_sensor_state', 'ro', 'alarm normal'), flag(16, 'muffling')], (at) => [
    smoke(at(1), 0, 1),
    noSwitch(at(16)),
  ]),
  product('Leak sensor', 23, [choice(1, 'watersensor_state', 'ro', 'alarm normal'), battery(4)], (at) => [
    leak(at(1), 0, 1),
  ]),
  product(
    'Climate sensor',
    24,
    [amount(1, 'temp_current', 'ro', [-200, 600], '℃', 1), amount(2, 'humidity_value', 'ro', [0, 100], '%')],
    (at) => [climate(at(1), at(2))],
  ),
];
