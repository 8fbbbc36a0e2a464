// Read from iobroker.klf200 1.4.1.
import type { Model, Thing, Values } from '../model.js';
import {
  channel,
  command,
  exactly,
  opening,
  reading,
  readOnly,
  statesOf,
  valuesOf,
  writable,
  writeOnly,
} from './support/objects.js';

const PRODUCT = 'klf200.0.products.0';
const GROUP = 'klf200.0.groups.0';
const TARGET = `${PRODUCT}.targetPosition`;
const RAW_TARGET = `${PRODUCT}.targetPositionRaw`;
const STATE_IDS = [TARGET, `${PRODUCT}.currentPosition`];

const PERCENT = { min: 0, max: 100, unit: '%' };
const RAW = { min: 0, max: 0xffff };
const BUTTON = writeOnly('boolean', 'button.play');
const own = (values: Values) => valuesOf(PRODUCT, values);
const movesTo = (percent: number) => exactly([TARGET, percent]);

/** The position of a lock or an on/off switch has no role. */
function productModel(type: string, typeID: number, role: string, levelRole: string | undefined, thing: Thing): Model {
  const level = { type: 'number', read: true, ...PERCENT, ...(levelRole && { role: levelRole }) };
  return {
    name: `klf200 ${type}`,
    objects: [
      channel(PRODUCT, 'Attic', { role }),
      ...statesOf(PRODUCT, {
        category: readOnly('string', role),
        typeID: readOnly('number', 'value', { min: 0, max: 1023 }),
        currentPosition: { ...level, write: false },
        targetPosition: { ...level, write: true },
        currentPositionRaw: readOnly('number', 'value', RAW),
        targetPositionRaw: writable('number', 'value', RAW),
        FP3CurrentPositionRaw: readOnly('number', 'value', RAW),
        targetFP1Raw: writeOnly('number', 'value', { ...RAW, def: 0xd400 }),
        targetFP3Raw: writeOnly('number', 'value', { ...RAW, def: 0xd400 }),
        limitationMPMin: readOnly('number', 'value', PERCENT),
        limitationMPMax: readOnly('number', 'value', PERCENT),
        order: writable('number', 'value', RAW),
        placement: writable('number', 'value', { min: 0, max: 255 }),
        remainingTime: readOnly('number', 'value', { ...RAW, unit: 's' }),
        runStatus: readOnly('number', 'value', {
          min: 0,
          max: 255,
          states: { 0: 'ExecutionCompleted', 1: 'ExecutionFailed', 2: 'ExecutionActive' },
        }),
        state: readOnly('number', 'value', {
          min: 0,
          max: 255,
          states: {
            0: 'NonExecuting',
            1: 'Error',
            2: 'NotUsed',
            3: 'WaitingForPower',
            4: 'Executing',
            5: 'Done',
            255: 'Unknown',
          },
        }),
        stop: BUTTON,
        wink: BUTTON,
        refreshProduct: BUTTON,
      }),
    ],
    states: own({ typeID, currentPosition: 50, targetPosition: 50, runStatus: 0, state: 5 }),
    things: [thing],
  };
}

const STOP = command({ stop: true }, exactly([`${PRODUCT}.stop`, true]));
const UNDER_WAY = own({ currentPosition: 80, targetPosition: 100, runStatus: 2, state: 4 });

const COVER: Thing = {
  kind: 'cover',
  types: ['blind'],
  stateIds: STATE_IDS,
  commands: [
    command({ position: 0 }, movesTo(100)),
    command({ position: 100 }, movesTo(0)),
    command({ position: 30 }, movesTo(70)),
    STOP,
  ],
  readings: [reading(UNDER_WAY, { position: 20, moving: true })],
};

/** Unlike a blind's, a window's maximum is open. As a blind, it would open with "all blinds up". */
const WINDOW: Thing = {
  kind: 'window drive',
  types: ['window'],
  stateIds: STATE_IDS,
  commands: [command({ position: 0 }, movesTo(0)), command({ position: 30 }, movesTo(30)), STOP],
  readings: [reading(UNDER_WAY, { position: 80 })],
};

const GATE: Thing = {
  kind: 'gate',
  types: ['gate'],
  stateIds: STATE_IDS,
  commands: [command({ position: 0 }, movesTo(100)), opening({ position: 100 }, movesTo(0)), STOP],
  readings: [reading(UNDER_WAY, { position: 20 })],
  openings: [
    [TARGET, 0],
    [TARGET, 50],
    [RAW_TARGET, 0],
  ],
};

const LOCK: Thing = {
  kind: 'lock',
  types: ['lock'],
  stateIds: STATE_IDS,
  openings: [
    [TARGET, 0],
    [RAW_TARGET, 0],
  ],
};

const LIGHT: Thing = {
  kind: 'light',
  types: ['light'],
  stateIds: STATE_IDS,
  commands: [command({ brightness: 40 }, movesTo(40)), command({ power: false }, movesTo(0))],
  readings: [reading(UNDER_WAY, { power: true, brightness: 80 })],
};

const SWITCH: Thing = {
  kind: 'switch',
  types: ['socket', 'light'],
  stateIds: STATE_IDS,
  commands: [
    command({ power: true }, movesTo(100), own({ currentPosition: 0, targetPosition: 0 })),
    command({ power: false }, movesTo(0)),
  ],
  readings: [reading(own({ currentPosition: 0, targetPosition: 100 }), { power: false })],
};

export const MODELS: Model[] = [
  productModel('RollerShutter', 2, 'shutter.roller', 'level.blind', COVER),
  productModel('VenetianBlind', 1, 'blind', 'level.blind', COVER),
  productModel('ExternalVentianBlind', 17, 'blind.venetion', 'level.blind', COVER),
  productModel('Awning', 3, 'blind.awning', 'level.blind', COVER),
  productModel('CurtainTrack', 19, 'track.curtain', 'level.curtain', COVER),
  productModel('WindowOpener', 4, 'window', 'level.blind', WINDOW),
  productModel('GarageOpener', 5, 'opener.garage', 'level.blind', GATE),
  productModel('GateOpener', 7, 'opener.gate', 'level.blind', GATE),
  productModel('RollingDoorOpener', 8, 'opener.door.rolling', 'level.blind', GATE),
  productModel('Lock', 9, 'lock', undefined, LOCK),
  productModel('Light', 6, 'light', 'level.dimmer', LIGHT),
  productModel('OnOffSwitch', 15, 'switch', undefined, SWITCH),
  {
    name: 'klf200 group',
    objects: [
      channel(GROUP, 'Attic', { role: 'group.user' }),
      ...statesOf(GROUP, {
        targetPosition: writeOnly('number', 'level.blind', PERCENT),
        targetPositionRaw: writeOnly('number', 'value', RAW),
        productsCount: readOnly('number', 'value'),
      }),
    ],
    // Its objects do not tell shutters from windows or gates, so the direction is unknown.
    things: [{ kind: 'no switch', types: [], stateIds: [`${GROUP}.targetPosition`] }],
  },
];
