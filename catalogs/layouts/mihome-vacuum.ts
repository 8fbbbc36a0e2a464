// Read from iobroker.mihome-vacuum 6.1.0. An instance is one robot, and has no device object.
import type { Model, StoredObject } from '../model.js';
import {
  anyOf,
  channel,
  command,
  exactly,
  idsOf,
  reading,
  readOnly,
  state,
  statesOf,
  valuesOf,
  writable,
  writeOnly,
} from './support/objects.js';
import { noSwitch } from './support/simple-things.js';

const BUTTON = writeOnly('boolean', 'button');
const BATTERY = readOnly('number', 'value.battery', { max: 100, unit: '%' });
const PERCENT_STEPS = { 30: '30%', 38: 'QUIET', 50: '50%', 60: 'BALANCED', 77: 'TURBO', 90: 'MAXIMUM', 100: '100%' };
const ROBOT_STATES = {
  2: 'Sleeping',
  3: 'Waiting',
  5: 'Cleaning',
  6: 'Back to home',
  8: 'Charging',
  10: 'Pause',
  12: 'In Error',
  15: 'Docking',
  18: 'Room cleaning',
  34: 'Charging complete',
};
const ROBOT_STATE = readOnly('number', 'value.state', { max: 40, states: ROBOT_STATES });
const SUCTION_GRADE = writable('number', 'level.suction', {
  max: 3,
  states: { 0: 'Silent', 1: 'Standard', 2: 'Medium', 3: 'Turbo' },
});

function instanceObjects(id: string): StoredObject[] {
  return [
    channel(`${id}.info`, 'Information'),
    state(`${id}.info.connection`, readOnly('boolean', 'indicator.connected')),
    state(`${id}.control.clean_home`, writable('boolean', 'switch.power', { name: 'Start/Home' })),
  ];
}

function roborock(name: string, id: string, fanPower: Record<string, unknown>, turbo: number): Model {
  const control = `${id}.control`;
  const press = (key: string, value = true) => exactly([`${control}.${key}`, value]);
  const cleaning = valuesOf(id, { 'info.state': 5, 'control.clean_home': true });
  return {
    name,
    objects: [
      ...instanceObjects(id),
      channel(control, 'Controls'),
      ...statesOf(control, {
        start: BUTTON,
        pause: BUTTON,
        home: BUTTON,
        find: BUTTON,
        spotclean: BUTTON,
        clearQueue: BUTTON,
        pauseResume: writable('boolean', 'switch.pause'),
        carpet_mode: writable('boolean', 'switch', { name: 'Carpet mode' }),
        fan_power: { ...fanPower, name: 'Suction power' },
        sound_volume: writable('number', 'level.volume', { min: 30, max: 100, unit: '%' }),
      }),
      ...statesOf(`${id}.info`, {
        battery: BATTERY,
        is_charging: readOnly('boolean', 'switch'),
        state: ROBOT_STATE,
        error: readOnly('number', 'value.error', { max: 120, states: { 0: 'No error', 5: 'Clean main brush' } }),
      }),
      channel(`${id}.consumable`, 'Filters and sensors'),
      ...statesOf(`${id}.consumable`, {
        filter: readOnly('number', 'value.usage.filter', { unit: '%' }),
        filter_reset: BUTTON,
      }),
    ],
    states: valuesOf(id, { 'info.connection': true, 'info.state': 8, 'control.clean_home': false }),
    things: [
      {
        kind: 'vacuum',
        types: ['vacuum'],
        stateIds: idsOf(control, 'clean_home', 'start', 'fan_power'),
        commands: [
          command({ action: 'start' }, anyOf(press('start'), press('clean_home'))),
          command({ action: 'pause' }, anyOf(press('pause'), press('pauseResume')), cleaning),
          command({ action: 'dock' }, anyOf(press('home'), press('clean_home', false)), cleaning),
          command({ action: 'locate' }, press('find')),
          command({ fan_speed: 'turbo' }, exactly([`${control}.fan_power`, turbo])),
        ],
        readings: [
          reading(valuesOf(id, { 'info.state': 8, 'info.battery': 80 }), { docked: true, battery: 80 }),
          reading(cleaning, { docked: false }),
          reading(valuesOf(id, { 'info.state': 15 }), { docked: false }),
          reading(valuesOf(id, { 'info.connection': false }), { offline: true }),
        ],
      },
      noSwitch(`${control}.carpet_mode`),
    ],
  };
}

function viomi(id: string): Model {
  const control = `${id}.control`;
  const presses = { start: 'start', pause: 'pause', dock: 'return_dock' };
  return {
    name: 'Viomi',
    objects: [
      ...instanceObjects(id),
      ...statesOf(control, {
        // The adapter creates `dock`, `find` and `clean_home` for this robot, and ignores them.
        start: BUTTON,
        pause: BUTTON,
        return_dock: BUTTON,
        dock: BUTTON,
        find: BUTTON,
        suction_grade: SUCTION_GRADE,
        water_grade: writable('number', 'level.suction.water', { states: { 11: 'low', 12: 'normal', 13: 'high' } }),
        run_state: readOnly('number', 'value.state', {
          max: 6,
          states: { 0: 'IdleNotDocked ', 1: 'Idle', 3: 'Cleaning', 4: 'Returning ', 5: 'Docked' },
        }),
        battary_life: BATTERY,
        light_state: writable('boolean', 'switch', { name: 'light state' }),
      }),
    ],
    states: { [`${id}.info.connection`]: true },
    things: [
      {
        kind: 'vacuum',
        types: ['vacuum'],
        stateIds: idsOf(control, 'start', 'suction_grade', 'clean_home'),
        commands: [
          ...Object.entries(presses).map(([action, key]) => command({ action }, exactly([`${control}.${key}`, true]))),
          command({ fan_speed: 'turbo' }, exactly([`${control}.suction_grade`, 3])),
        ],
        readings: [
          reading(valuesOf(control, { run_state: 5, battary_life: 80 }), { docked: true, battery: 80 }),
          reading(valuesOf(control, { run_state: 0 }), { docked: false }),
        ],
      },
      noSwitch(`${control}.light_state`),
    ],
  };
}

function dreame(id: string): Model {
  const control = `${id}.control`;
  const suction = `${id}.setting.suction_grade`;
  const presses = { start: 'start', pause: 'pause', dock: 'home', locate: 'find' };
  return {
    name: 'Dreame',
    objects: [
      ...instanceObjects(id),
      channel(control, 'Controls'),
      ...statesOf(control, { start: BUTTON, pause: BUTTON, home: BUTTON, find: BUTTON }),
      state(suction, SUCTION_GRADE),
      ...statesOf(`${id}.info`, { battery: BATTERY, state: ROBOT_STATE }),
    ],
    states: { [`${id}.info.connection`]: true },
    things: [
      {
        kind: 'vacuum',
        types: ['vacuum'],
        stateIds: [...idsOf(control, 'start', 'clean_home'), suction],
        // `clean_home` exists for this robot too, and is ignored.
        commands: [
          ...Object.entries(presses).map(([action, key]) => command({ action }, exactly([`${control}.${key}`, true]))),
          command({ fan_speed: 'turbo' }, exactly([suction, 3])),
        ],
        readings: [reading(valuesOf(id, { 'info.state': 8, 'info.battery': 80 }), { docked: true, battery: 80 })],
      },
    ],
  };
}

export const MODELS: Model[] = [
  roborock(
    'First generation',
    'mihome-vacuum.0',
    writable('number', 'mode.cleanup', { max: 100, states: PERCENT_STEPS }),
    77,
  ),
  // The adapter extends the object, so the older labels stay beside the ones in range.
  roborock(
    'Later generation',
    'mihome-vacuum.1',
    writable('number', 'level.suction', {
      min: 101,
      max: 106,
      states: { ...PERCENT_STEPS, 101: 'QUIET', 102: 'BALANCED', 103: 'TURBO', 104: 'MAXIMUM', 106: 'CUSTOM' },
    }),
    103,
  ),
  viomi('mihome-vacuum.2'),
  dreame('mihome-vacuum.3'),
];
