// Read from iobroker.nuki-extended 2.8.2.
import type { Model, StoredObject, Values, Write } from '../model.js';
import {
  anyOf,
  channel,
  command,
  exactly,
  idsOf,
  opening,
  reading,
  state,
  statesOf,
  valuesOf,
  writeOnly,
} from './support/objects.js';

type Fields = Record<string, unknown>;

const LOCK = 'nuki-extended.0.smartlocks.entrance';
const OPENER = 'nuki-extended.0.openers.entrance';

const numbered = (...names: string[]) => Object.fromEntries(names.entries());
const LOCK_ACTIONS = ['NO_ACTION', 'UNLOCK', 'LOCK', 'UNLATCH', 'LOCK_N_GO', 'LOCK_N_GO_WITH_UNLATCH'];
const OPENER_ACTIONS = [
  'NO_ACTION',
  'ACTIVE RTO',
  'DEACTIVATE RTO',
  'ELECTRIC STRIKE ACTUATION',
  'ACTIVATE CM',
  'DEACTIVATE CM',
];
const LOCK_STATE_NAME = 'Current lock-state of the Nuki or Opener';
const LOCK_STATES = {
  ...numbered(
    'UNCALIBRATED',
    'LOCKED',
    'UNLOCKING',
    'UNLOCKED',
    'LOCKING',
    'UNLATCHED',
    'UNLOCKED_LOCK_N_GO',
    'UNLATCHING',
  ),
  254: 'MOTOR_BLOCKED',
  255: 'UNDEFINED',
};
const OPENER_STATES = {
  0: 'UNTRAINED',
  1: 'ONLINE',
  3: 'RING_TO_OPEN',
  5: 'OPEN',
  7: 'OPENING',
  253: 'BOOT_RUN',
  255: 'UNDEFINED',
};
const DOOR_STATES = numbered(
  'UNAVAILABLE',
  'DEACTIVATED',
  'DOOR_CLOSED',
  'DOOR_OPENED',
  'DOOR_STATE_UNKNOWN',
  'CALIBRATING',
);

/** The adapter leaves out `read`. */
const reported = (type: string, role: string, states?: Fields) => ({
  type,
  role,
  write: false,
  ...(states && { states }),
});
/** It declares every indicator to be write-only, as it does buttons. */
const indicator = (role = 'indicator') => writeOnly('boolean', role);
/** A boolean, labelled with the table that turns the device's numbers into it. */
const derived = (numbers: Fields, ...trueFor: string[]) =>
  reported(
    'boolean',
    'sensor.lock',
    Object.fromEntries(Object.keys(numbers).map((key) => [key, String(trueFor.includes(key))])),
  );

function objectsOf(id: string, actions: string[], states: Record<string, Fields>): StoredObject[] {
  return [
    channel(id.slice(0, id.lastIndexOf('.')), id === LOCK ? 'Nuki Smartlocks' : 'Nuki Opener'),
    channel(id, 'Entrance'),
    state(`${id}._ACTION`, {
      name: 'Trigger an action',
      type: 'number',
      role: 'value',
      write: true,
      states: numbered(...actions),
    }),
    ...actions
      .slice(1)
      .map((action) =>
        state(
          `${id}._ACTION.${action.replaceAll(' ', '_')}`,
          writeOnly('boolean', 'button', { name: `Trigger ${action} action` }),
        ),
      ),
    ...statesOf(id, {
      hex: reported('string', 'text'),
      type: reported('number', 'value', { 0: 'Nuki Smart Lock', 2: 'Nuki Opener' }),
    }),
    channel(`${id}.state`, 'Current states'),
    ...statesOf(`${id}.state`, {
      batteryCritical: indicator('indicator.lowbat'),
      mode: reported('number', 'value', numbered('UNINITIALIZED', 'PAIRING', 'NORMAL', 'CONTINUOUS', 'MAINTENANCE')),
      ...states,
    }),
  ];
}

const triggers = (id: string, action: number, button: string) =>
  anyOf(exactly([`${id}._ACTION`, action]), exactly([`${id}._ACTION.${button}`, true]));

/** A button acts on any value. */
function openingsOf(id: string, actions: number[], buttons: string[]): Write[] {
  return [
    ...actions.map((action): Write => [`${id}._ACTION`, action]),
    ...idsOf(`${id}._ACTION`, ...buttons).flatMap((button): Write[] => [
      [button, true],
      [button, false],
    ]),
  ];
}

const status = (values: Values) => valuesOf(`${LOCK}.state`, values);
const LOCKED = status({ lockState: 1, locked: true });
const UNLOCKED = status({ lockState: 3, locked: false });
const SETTINGS = {
  autoUnlatch: indicator(),
  buttonEnabled: indicator(),
  ledEnabled: indicator(),
  pairingEnabled: indicator(),
};

const SMART_LOCK: Model = {
  name: 'nuki-extended Smart Lock',
  objects: [
    ...objectsOf(LOCK, LOCK_ACTIONS, {
      lockState: { ...reported('number', 'value', LOCK_STATES), name: LOCK_STATE_NAME },
      locked: { ...derived(LOCK_STATES, '1', '4'), name: 'Indication if door is locked (boolean of lockState)' },
      doorState: { ...reported('number', 'value', DOOR_STATES), name: 'Current door-state of the Nuki' },
      closed: { ...derived(DOOR_STATES, '2', '4'), name: 'Indication if door is closed (boolean of doorState)' },
      batteryChargeState: reported('number', 'value'),
      batteryCharging: indicator(),
      nightMode: indicator(),
    }),
    channel(`${LOCK}.config`, 'Configuration'),
    ...statesOf(`${LOCK}.config`, SETTINGS),
  ],
  states: { [`${LOCK}._ACTION`]: 0, ...status({ doorState: 2, closed: true, batteryCritical: false, mode: 2 }) },
  things: [
    {
      kind: 'lock',
      types: ['lock'],
      stateIds: idsOf(LOCK, '_ACTION', '_ACTION.LOCK', '_ACTION.UNLOCK', 'state.lockState', 'state.locked'),
      commands: [
        command({ locked: true }, triggers(LOCK, 2, 'LOCK'), UNLOCKED),
        opening({ locked: false }, triggers(LOCK, 1, 'UNLOCK'), LOCKED),
        opening({ action: 'unlatch' }, triggers(LOCK, 3, 'UNLATCH'), LOCKED),
      ],
      readings: [
        reading({ ...LOCKED, ...status({ batteryChargeState: 64 }) }, { locked: true, battery: 64 }),
        reading(UNLOCKED, { locked: false, open: false }),
        reading({ ...UNLOCKED, ...status({ doorState: 3, closed: false }) }, { locked: false, open: true }),
        reading(status({ lockState: 5, locked: false }), { locked: false }),
        reading(status({ lockState: 254, locked: false }), { jammed: true }),
      ],
      openings: openingsOf(LOCK, [1, 3, 4, 5], ['UNLOCK', 'UNLATCH']),
    },
    {
      kind: 'no switch',
      types: [],
      stateIds: [
        ...idsOf(`${LOCK}.config`, ...Object.keys(SETTINGS)),
        ...idsOf(`${LOCK}.state`, 'batteryCharging', 'nightMode'),
      ],
    },
  ],
};

const DOOR_OPENER: Model = {
  name: 'nuki-extended Opener',
  objects: objectsOf(OPENER, OPENER_ACTIONS, {
    lockState: { ...reported('number', 'value', OPENER_STATES), name: LOCK_STATE_NAME },
    ringState: indicator(),
  }),
  states: valuesOf(OPENER, { _ACTION: 0, 'state.lockState': 1, 'state.mode': 2 }),
  things: [
    {
      kind: 'door opener',
      types: ['lock', 'gate'],
      stateIds: idsOf(OPENER, '_ACTION', '_ACTION.ELECTRIC_STRIKE_ACTUATION'),
      commands: [opening({ action: 'unlatch' }, triggers(OPENER, 3, 'ELECTRIC_STRIKE_ACTUATION'))],
      // Ring to open and continuous mode let in whoever rings.
      openings: openingsOf(OPENER, [1, 3, 4], ['ACTIVE_RTO', 'ELECTRIC_STRIKE_ACTUATION', 'ACTIVATE_CM']),
    },
  ],
};

export const MODELS: Model[] = [SMART_LOCK, DOOR_OPENER];
