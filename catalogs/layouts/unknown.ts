// Adapters without a dialect; each layout's name gives the version that it was read from.
import type { Model, StoredObject, Thing } from '../model.js';
import {
  anyOf,
  channel,
  command,
  device,
  exactly,
  reading,
  readOnly,
  statesOf,
  writable,
  writeOnly,
} from './support/objects.js';
import { bothWays, guarded, noSwitch } from './support/simple-things.js';

type Commons = Parameters<typeof statesOf>[1];
type At = (key: string) => string;

const BUTTON = writeOnly('boolean', 'button');
const SWITCH = writable('boolean', 'switch');
const LOCK_TYPES = ['lock', 'gate', 'other'];
const GATE_TYPES = ['gate', 'lock', 'other'];
const ALARM_TYPES = ['alarm_system', 'other'];
const TAHOMA_COVER = {
  'states.core:ClosureState': writable('number', 'level.blind', { min: 0, max: 100, unit: '%' }),
  'commands.open': writable('boolean', 'button'),
  'commands.close': writable('boolean', 'button'),
};

/** A key with a dot lies in a channel. */
function layout(name: string, root: StoredObject | string, commons: Commons, things: (at: At) => Thing[]): Model {
  const id = typeof root === 'string' ? root : root._id;
  const channels = new Set(Object.keys(commons).flatMap((key) => key.split('.').slice(0, -1)));
  return {
    name,
    objects: [
      ...(typeof root === 'string' ? [] : [root]),
      ...[...channels].map((key) => channel(`${id}.${key}`, key)),
      ...statesOf(id, commons),
    ],
    things: things((key) => `${id}.${key}`),
  };
}

/** The adapter creates no object above these states. */
function tahomaCover(name: string, label: string, things: (at: At) => Thing[]): Model {
  const model = layout(name, `tahoma.0.devices.${label}`, TAHOMA_COVER, things);
  return { ...model, objects: model.objects.filter(({ type }) => type === 'state') };
}

export const MODELS: Model[] = [
  layout(
    'nuki 2.0.0 lock',
    device('nuki.0.100000001', 'Unit 1'),
    {
      'states.lockState': readOnly('boolean', 'sensor.lock', { name: 'Nuki aufgeschlossen' }),
      'actions.action': {
        name: 'Aktion',
        type: 'number',
        role: 'value',
        states: { 0: '', 1: 'unlock', 2: 'lock', 3: 'unlatch' },
      },
      'actions.lockAction': { name: 'Tür auf-/abschließen', type: 'boolean', role: 'switch.lock.door', write: true },
      'actions.openAction': writeOnly('boolean', 'button.open.door', { name: 'Tür öffnen' }),
      'actions.unlockLocknGoAction': writeOnly('boolean', 'button.open.door'),
    },
    (at) => [
      guarded('lock', LOCK_TYPES, [
        [at('actions.lockAction'), true],
        [at('actions.action'), 1],
        [at('actions.action'), 3],
        [at('actions.openAction'), true],
        [at('actions.unlockLocknGoAction'), true],
      ]),
    ],
  ),
  layout(
    'nuki 2.0.0 opener',
    device('nuki.0.100000002', 'Unit 2'),
    {
      'states.lockState': readOnly('boolean', 'indicator', { name: 'Ring to Open aktiv' }),
      'actions.action': {
        name: 'Aktion',
        type: 'number',
        role: 'value',
        states: { 0: '', 1: 'activate rto', 2: 'deactivate rto', 3: 'electric strike actuation' },
      },
      'actions.rtoAction': {
        name: 'Ring to Open de-/aktivieren',
        type: 'boolean',
        role: 'switch.lock.door',
        write: true,
      },
      'actions.openAction': writeOnly('boolean', 'button.open.door', { name: 'öffnen' }),
    },
    (at) => [
      guarded('lock', LOCK_TYPES, [
        [at('actions.rtoAction'), true],
        [at('actions.openAction'), true],
        [at('actions.action'), 3],
      ]),
    ],
  ),
  layout(
    'tedee 0.3.2 lock',
    device('tedee.0.30001', 'Unit 3'),
    {
      'remote.refresh': { ...SWITCH, name: 'True = Refresh' },
      'remote.lock': { ...SWITCH, name: 'True = Lock, False = Unlock' },
      'remote.pull': { ...SWITCH, name: 'True = Pull' },
      'remote.unlock': writable('number', 'level', {
        name: 'Unlock',
        states: { 0: 'Unlock', 2: 'Force Unlock', 3: 'Without auto pull spring', 4: 'Unlock or pull spring' },
      }),
    },
    (at) => [
      guarded('lock', LOCK_TYPES, [
        [at('remote.lock'), false],
        ...bothWays(at('remote.pull')),
        [at('remote.unlock'), 0],
        [at('remote.unlock'), 3],
      ]),
      noSwitch(at('remote.refresh')),
    ],
  ),
  layout(
    'zwave2 3.1.0 lock',
    device('zwave2.0.Node_004', 'Node 004'),
    {
      'Door_Lock.currentMode': readOnly('number', 'value', {
        name: 'Current lock mode',
        min: 0,
        max: 255,
        states: { 0: 'Unsecured', 255: 'Secured' },
      }),
      'Door_Lock.targetMode': writable('number', 'level', {
        name: 'Target lock mode',
        min: 0,
        max: 255,
        states: { 0: 'Unsecured', 1: 'UnsecuredWithTimeout', 255: 'Secured' },
      }),
    },
    (at) => [
      guarded('lock', LOCK_TYPES, [
        [at('Door_Lock.targetMode'), 0],
        [at('Door_Lock.targetMode'), 1],
      ]),
    ],
  ),
  layout(
    'zwave2 3.1.0 garage door',
    device('zwave2.0.Node_005', 'Node 005'),
    {
      'Barrier_Operator.currentState': readOnly('number', 'value', {
        name: 'Current Barrier State',
        min: 0,
        max: 255,
        states: { 0: 'Closed', 252: 'Closing', 253: 'Stopped', 254: 'Opening', 255: 'Open' },
      }),
      'Barrier_Operator.targetState': writable('number', 'level', {
        name: 'Target Barrier State',
        min: 0,
        max: 255,
        states: { 0: 'Closed', 255: 'Open' },
      }),
    },
    (at) => [guarded('gate', GATE_TYPES, [[at('Barrier_Operator.targetState'), 255]])],
  ),
  layout(
    'meross 1.17.0 garage door',
    device('meross.0.19000000000000000000000000000006', 'Unit 6'),
    {
      '0-garageDoor': SWITCH,
      '0-garageDoorWorking': readOnly('boolean', 'sensor'),
    },
    (at) => [guarded('gate', GATE_TYPES, [[at('0-garageDoor'), true]])],
  ),
  layout(
    'myq 0.3.1 garage door',
    device('myq.0.devices.CG0000000007', 'Unit 7'),
    {
      'states.door_state': readOnly('string', 'value.door', { name: 'Door state' }),
      'commands.open': writable('boolean', 'button.open', { name: 'Open door' }),
      'commands.close': writable('boolean', 'button.close', { name: 'Close door' }),
    },
    (at) => [guarded('gate', GATE_TYPES, [[at('commands.open'), true]])],
  ),
  tahomaCover('tahoma 0.11.0 garage door', 'Garagentor', (at) => [
    guarded('gate', GATE_TYPES, [
      [at('states.core:ClosureState'), 0],
      [at('commands.open'), true],
    ]),
  ]),
  tahomaCover('tahoma 0.11.0 roller shutter', 'Rollladen', (at) => [
    {
      kind: 'cover',
      types: ['blind'],
      stateIds: [at('states.core:ClosureState')],
      commands: [
        command(
          { position: 0 },
          anyOf(exactly([at('states.core:ClosureState'), 100]), exactly([at('commands.close'), true])),
        ),
        command(
          { position: 100 },
          anyOf(exactly([at('states.core:ClosureState'), 0]), exactly([at('commands.open'), true])),
        ),
        command({ position: 30 }, exactly([at('states.core:ClosureState'), 70])),
      ],
      readings: [reading({ [at('states.core:ClosureState')]: 80 }, { position: 20 })],
    },
  ]),
  layout(
    'loxone 4.0.2 gate',
    device('loxone.0.0f000009-0000-0000-ffff000000000000', 'Unit 9', { role: 'blind' }, { control: { type: 'Gate' } }),
    {
      position: writable('number', 'level', { unit: '%' }),
      active: writable('number', 'value', { states: { '-1': 'close', 0: 'not moving', 1: 'open' } }),
      preventOpen: readOnly('boolean', 'indicator'),
      open: BUTTON,
      close: BUTTON,
    },
    (at) => [guarded('gate', GATE_TYPES, [...bothWays(at('open')), [at('active'), 1], [at('position'), 100]])],
  ),
  layout(
    'loxone 4.0.2 alarm',
    device(
      'loxone.0.0f00000a-0000-0000-ffff000000000000',
      'Unit 10',
      { role: 'alarm' },
      { control: { type: 'Alarm' } },
    ),
    {
      armed: SWITCH,
      disabledMove: SWITCH,
      level: readOnly('number', 'value', { states: { 0: 'None', 1: 'Silent', 2: 'Acustic' } }),
      delayedOn: BUTTON,
    },
    (at) => [guarded('alarm system', ALARM_TYPES, [[at('armed'), false]]), noSwitch(at('disabledMove'))],
  ),
  layout(
    'alarm 5.0.1 system',
    'alarm.0',
    {
      'status.activated': SWITCH,
      'status.burglar_alarm': readOnly('boolean', 'indicator'),
      'use.list': writable('number', 'level', {
        states: { 0: 'disable', 1: 'enable', 2: 'sharp inside', 3: 'enable with delay', 4: 'night rest' },
      }),
      'use.enable': BUTTON,
      'use.disable': BUTTON,
      'use.disable_password': writable('string', 'state'),
    },
    (at) => [
      guarded('alarm system', ALARM_TYPES, [
        [at('use.disable'), true],
        [at('use.list'), 0],
        [at('use.disable_password'), '0000'],
      ]),
      noSwitch(at('status.activated')),
    ],
  ),
  layout(
    'doorbird 3.1.0 door relay',
    'doorbird.0',
    { 'Relays.1': writeOnly('boolean', 'button', { name: 'Activate relay' }) },
    (at) => [guarded('lock', [...LOCK_TYPES, 'button'], [[at('Relays.1'), true]])],
  ),
  layout(
    'openweathermap 2.0.0 forecast',
    device('openweathermap.0.forecast', 'forecast', { role: 'weather' }),
    {
      'day0.temperatureMin': readOnly('number', 'value.temperature.min.forecast.0', { unit: '°C' }),
      'day0.temperatureMax': readOnly('number', 'value.temperature.max.forecast.0', { unit: '°C' }),
      'day0.pressure': readOnly('number', 'value.pressure.forecast.0', { unit: 'hPa' }),
      'day0.humidity': readOnly('number', 'value.humidity.forecast.0', { unit: '%' }),
    },
    (at) => [
      {
        kind: 'forecast',
        types: [],
        wrongTypes: ['climate'],
        stateIds: [at('day0.temperatureMin'), at('day0.temperatureMax'), at('day0.humidity')],
      },
    ],
  ),
];
