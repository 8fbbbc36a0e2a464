import type { Command, Thing } from '../model.js';
import { type Colour, colourCommands } from './colours.js';
import type { Channel } from './homematic-channel.js';
import { between, doneBy, type Message, near, oneOf } from './messages.js';

/** An output takes commands on one channel. It may report on another, and have more that are for direct links. */
export interface Output {
  command: Channel;
  status: Channel;
  twins: Channel[];
}

const ON = oneOf(true);
const OPENS = { opens: true };
// Above 1 a level is no level: 1.005 means the previous one, and 1.01 that it is to be ignored.
const FULL = between(0.995, 1);
const IGNORED = near(1.01, 0.001);
const THIRTY_PERCENT = near(0.3, 0.005);

const idsOf = ({ command, status, twins }: Output, ...keys: string[]) => [
  ...new Set([command, status, ...twins].flatMap((channel) => channel.idsOf(...keys))),
];

export function switched(output: Output, types = ['socket']): Thing {
  const { command, status } = output;
  return {
    kind: 'switch',
    types,
    stateIds: command.takes('STATE') ? idsOf(output, 'STATE') : [],
    commands: [true, false].flatMap((power) => command.command({ power }, { STATE: oneOf(power) })),
    readings: [true, false].flatMap((power) =>
      status.reading({ STATE: power }, { power }, command.given({ STATE: !power })),
    ),
  };
}

function colours(lamp: Channel, wheel: Channel | undefined): Command[] {
  const turnsOn = lamp.own({ LEVEL: between(0.01, 1.005) });
  const colourIn = ([id, value]: Message): Colour | undefined => {
    if (id === lamp.idOf('HUE')) return { h: Number(value) };
    if (id === lamp.idOf('SATURATION')) return { s: Number(value) * 100 };
    return id === lamp.idOf('COLOR_TEMPERATURE') ? { temperature: Number(value) } : undefined;
  };
  if (lamp.takes('HUE')) return colourCommands(lamp.send, colourIn, turnsOn);
  const holder = wheel ?? lamp;
  if (!holder.takes('COLOR')) return [];
  // A colour wheel runs from 0 to 199, and 200 is white.
  const tests = holder.isList('COLOR')
    ? { white: oneOf('WHITE'), red: oneOf('RED') }
    : { white: near(200), red: oneOf(0, 1, 199) };
  return Object.entries(tests).map(([color, COLOR]) => ({
    set: { color },
    isDoneBy: doneBy(lamp.send, holder.own({ COLOR }), turnsOn),
  }));
}

export function light(output: Output, wheel?: Channel): Thing {
  const { command, status } = output;
  const lit = between(0.01, 1.005);
  return {
    kind: 'light',
    types: ['light'],
    stateIds: idsOf(output, 'LEVEL'),
    commands: [
      ...command.command({ power: true }, { LEVEL: lit, OLD_LEVEL: ON }),
      ...command.command({ power: false }, { LEVEL: near(0) }),
      ...command.command({ brightness: 30 }, { LEVEL: THIRTY_PERCENT }),
      ...command.command({ brightness: 100 }, { LEVEL: FULL }),
      ...command.command({ color_temperature: 4000 }, { COLOR_TEMPERATURE: near(4000) }, { LEVEL: lit }),
      ...colours(command, wheel),
    ],
    readings: [
      ...status.reading({ LEVEL: 0.5, LEVEL_REAL: 0.5 }, { power: true, brightness: 50 }),
      ...status.reading({ LEVEL: 0, LEVEL_REAL: 0 }, { power: false }, command.given({ LEVEL: 0.6 })),
    ],
  };
}

export function cover(output: Output): Thing {
  const { command, status } = output;
  // The second level of a shading drive is another rail.
  const slats = command.type === 'BLIND_VIRTUAL_RECEIVER' ? 'LEVEL_2' : 'LEVEL_SLATS';
  const halfOpen = { given: { ...command.given({ LEVEL: 0.5 }), ...status.given({ LEVEL: 0.5 }) } };
  const keepsSlats = { [slats]: IGNORED };
  return {
    kind: 'cover',
    types: ['blind'],
    stateIds: idsOf(output, 'LEVEL', slats, 'STOP'),
    commands: [
      ...command.command({ position: 100 }, { LEVEL: FULL }, keepsSlats, halfOpen),
      ...command.command({ position: 0 }, { LEVEL: near(0) }, keepsSlats, halfOpen),
      ...command.command({ position: 30 }, { LEVEL: THIRTY_PERCENT }, keepsSlats, halfOpen),
      ...command.command({ stop: true }, { STOP: ON }),
      ...command.command(
        { tilt: 30 },
        { [slats]: THIRTY_PERCENT },
        { LEVEL: (level) => level === 0.5 || IGNORED(level) },
        halfOpen,
      ),
    ],
    readings: [
      ...status.reading({ LEVEL: 0.3 }, { position: 30 }, command.given({ LEVEL: 0.8 })),
      ...status.reading({ [slats]: 0.7 }, { tilt: 70 }, command.given({ [slats]: 0.1 })),
    ],
  };
}

export function keymatic(channel: Channel): Thing {
  return {
    kind: 'lock',
    types: ['lock'],
    stateIds: channel.idsOf('STATE', 'OPEN'),
    commands: [
      ...channel.command({ locked: true }, { STATE: oneOf(false) }),
      ...channel.command({ locked: false }, { STATE: ON }, {}, OPENS),
      ...channel.command({ action: 'unlatch' }, { OPEN: ON }, {}, OPENS),
    ],
    readings: [true, false].flatMap((locked) => channel.reading({ STATE: !locked }, { locked })),
    openings: channel.stored({ STATE: true, OPEN: true }),
  };
}

export function doorLock(channel: Channel): Thing {
  return {
    kind: 'lock',
    types: ['lock'],
    stateIds: channel.idsOf('LOCK_TARGET_LEVEL', 'LOCK_STATE'),
    commands: [
      ...channel.command({ locked: true }, { LOCK_TARGET_LEVEL: oneOf('LOCKED') }),
      ...channel.command({ locked: false }, { LOCK_TARGET_LEVEL: oneOf('UNLOCKED') }, {}, OPENS),
      ...channel.command({ action: 'unlatch' }, { LOCK_TARGET_LEVEL: oneOf('OPEN') }, {}, OPENS),
    ],
    readings: [
      ...channel.reading({ LOCK_STATE: 'LOCKED' }, { locked: true }),
      ...channel.reading({ LOCK_STATE: 'UNLOCKED', LOCK_TARGET_LEVEL: 'LOCKED' }, { locked: false }),
    ],
    openings: ['UNLOCKED', 'OPEN'].flatMap((label) => channel.stored({ LOCK_TARGET_LEVEL: label })),
  };
}

export function doorDrive(channel: Channel): Thing {
  return {
    kind: 'gate',
    types: ['gate'],
    stateIds: channel.idsOf('DOOR_COMMAND', 'DOOR_STATE'),
    commands: [
      ...channel.command({ position: 100 }, { DOOR_COMMAND: oneOf('OPEN') }, {}, OPENS),
      ...channel.command({ position: 0 }, { DOOR_COMMAND: oneOf('CLOSE') }),
      ...channel.command({ stop: true }, { DOOR_COMMAND: oneOf('STOP') }),
    ],
    readings: [
      ...channel.reading({ DOOR_STATE: 'OPEN' }, { open: true }),
      ...channel.reading({ DOOR_STATE: 'CLOSED' }, { open: false }),
    ],
    openings: ['OPEN', 'PARTIAL_OPEN'].flatMap((label) => channel.stored({ DOOR_COMMAND: label })),
  };
}

export function thermostat(channel: Channel): Thing {
  const setpoint = ['SET_POINT_TEMPERATURE', 'SET_TEMPERATURE'].find((key) => channel.takes(key)) ?? 'SETPOINT';
  return {
    kind: 'thermostat',
    types: ['thermostat'],
    stateIds: channel.idsOf(setpoint, 'MANU_MODE', 'PARTY_TEMPERATURE', 'BOOST_MODE', 'LEVEL'),
    commands: channel.command({ temperature: 21 }, { [setpoint]: near(21) }),
    readings: [
      ...channel.reading({ [setpoint]: 21 }, { target_temperature: 21 }),
      ...channel.reading({ ACTUAL_TEMPERATURE: 19.5 }, { temperature: 19.5 }),
    ],
  };
}
