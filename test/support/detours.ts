import { stateObject } from './home.js';

// A home in which the owner's own scenes, aliases and lists offer detours to what assistants must leave alone.

export const LOCK = 'hm-rpc.0.OEQ0500001.1.STATE';
export const GATE = 'mqtt.0.garage_door.open';
export const PC = 'shelly.0.SHPLG-S#6B10F3#1.Relay0.Switch';
export const SECRET = 'zigbee.0.00124b0000000021.temperature';
export const SECRET_VALUE = 18.765;
export const RELAY = 'relay.0.box.out.switch';
export const DRIVE = '0_userdata.0.Einfahrt.Taster';
export const FAN = 'lab.0.rack.fan';
export const HEATER = 'lab.0.table.left.heater';
export const SHED_LAMP = 'lamp.0.shed.on';
export const V = '0_userdata.0.fx';
/** Only the test writes it. It stands for a sensor or the clock. */
export const TICK = 'sensor.0.tick';

/** A scene copies each tick here. */
export const ECHO = 'sensor.0.echo';

const flag = (id: string, common: object = {}) => stateObject(id, { type: 'boolean', ...common });
const holder = (_id: string, type: string, name: string, members?: string[]) =>
  ({ _id, type, common: { name, members }, native: {} }) as ioBroker.Object;

export function scene(key: string, members: object[], trigger?: object, common: object = {}) {
  return stateObject(
    `scene.0.${key}`,
    { type: 'boolean', role: 'scene.state', enabled: true, engine: 'system.adapter.scenes.0', ...common },
    { native: { members, onTrue: { trigger } } },
  );
}

export const script = (id: string, source: string) =>
  ({
    _id: id,
    type: 'script',
    common: {
      name: id.split('.').at(-1),
      enabled: false,
      engine: 'system.adapter.javascript.0',
      engineType: 'Javascript/js',
      source,
    },
    native: {},
  }) as ioBroker.Object;

export const sets = (id: string, setIfTrue: unknown = true) => ({ id, setIfTrue });
export const ON_TICK = { id: TICK, condition: 'update' };
const whenTrue = (id: string) => ({ id, condition: '==', value: 'true' });
const inEnum = (id: string) => ({ enums: { rooms: [], funcs: [], others: [id], exclude: [] }, setIfTrue: true });

export const LISTS = {
  hidden: ['enum.rooms.upper.bedroom'],
  readOnly: ['shelly.0.SHPLG-S#6B10F3#1', 'enum.rooms.lab'],
};

export const DETOURS = [
  ...['door', 'pc', 'stop', 'copy', 'mood', 'plain', 'free', 'seen', 'night', 'wish'].map((key) => flag(`${V}.${key}`)),
  stateObject(`${V}.out`),
  stateObject(TICK, { write: false }),
  flag('alias.0.fx.driven', { write: false, alias: { id: `${V}.plain` } }),
  flag('alias.0.fx.idle', { write: false, alias: { id: `${V}.plain` } }),
  flag('alias.0.fx.watched', { write: false, alias: { id: 'sensor.0.quiet' } }),
  flag('sensor.0.quiet', { write: false }),
  scene('door', [sets(LOCK)], whenTrue(`${V}.door`)),
  scene('lockUp', [sets(LOCK, false)], whenTrue(`${V}.night`)),
  scene('pc', [sets(PC, false)], { id: `${V}.pc`, condition: 'update' }),
  scene('stop', [sets('mcp.0.control.readOnly', false)], whenTrue(`${V}.stop`)),
  scene('copy', [sets(`${V}.out`, `{{${SECRET}}}`)], whenTrue(`${V}.copy`)),
  scene('spy', [sets(`${V}.seen`)], { id: SECRET, condition: '>', value: 100 }),
  scene('zEcho', [sets(ECHO, `{{${TICK}}}`)], ON_TICK),
  stateObject(ECHO),
  scene('mood', [sets(`${V}.mood`)]),
  scene('afterMood', [sets(GATE)], whenTrue('scene.0.mood')),
  scene('shed', [sets(LOCK)], whenTrue(SHED_LAMP)),
  scene('evening', [inEnum('enum.rooms.porch')], ON_TICK),
  scene('shutting', [sets(LOCK, false), inEnum('enum.rooms.cellar_door')]),
  holder('enum.rooms.cellar_door', 'enum', 'Kellerabgang', []),
  scene('obeying', [sets(LOCK, `{{${V}.wish}}`)], whenTrue('sensor.0.quiet')),
  scene('telling', [sets(`${V}.text`, '{{alias.0.fx.told}}')]),
  stateObject('alias.0.fx.told', { type: 'string', write: false, alias: { id: `${V}.text` } }),
  ...['text', 'password'].map((key) => stateObject(`${V}.${key}`, { type: 'string' })),
  scene('unlock', [sets(LOCK)]),
  scene('everything', [inEnum('enum.rooms.attic')]),
  scene('driving', [sets('alias.0.fx.driven')], ON_TICK),
  scene('watching', [sets(LOCK)], { id: 'alias.0.fx.watched', condition: 'update' }),
  scene('dormant', [sets(PC, false)], ON_TICK, { enabled: false }),
  scene('paused', [sets(`${V}.free`)], undefined, { enabled: false }),
  script('script.js.common.note', `setState('${V}.seen', true);`),
  script('script.js.common.pcOff', `setState('${PC}', false);`),
  script('script.js.common.follow', `const pc = '${PC}', seen = '${V}.seen';\non(pc, () => setState(seen, true));`),
  script('script.js.global.helpers', 'function helper() {}'),
  holder('lamp.0.shed', 'device', 'Schuppenlampe'),
  flag(SHED_LAMP, { role: 'switch.light' }),
  holder('enum.rooms.shed', 'enum', 'Schuppen', ['lamp.0.shed']),
  holder('enum.rooms.porch', 'enum', 'Veranda', [`${V}.free`]),
  holder('enum.rooms.attic', 'enum', 'Speicher', ['scene.0.unlock']),
  // A relay that only its function makes a gate, and a variable that only its channel's name does.
  holder('relay.0.box', 'device', 'Relais'),
  holder('relay.0.box.out', 'channel', 'Ausgang'),
  flag(RELAY, { role: 'switch' }),
  holder('enum.functions.gates', 'enum', 'Garagentor', ['relay.0.box']),
  holder('enum.functions.plugs', 'enum', 'Plugs', []),
  holder('0_userdata.0.Einfahrt', 'channel', 'Einfahrt'),
  flag('0_userdata.0.Einfahrt.Tor', { role: 'switch.gate' }),
  flag(DRIVE),
  // The list covers the whole rack, because one of its states is in the room.
  holder('lab.0.rack', 'device', 'Rack'),
  flag('lab.0.rack.shelf.power'),
  flag(FAN),
  // And the whole left channel, as long as no device joins it to the right one, which is in another room.
  holder('lab.0.table.left', 'channel', 'Links'),
  holder('lab.0.table.right', 'channel', 'Rechts'),
  flag('lab.0.table.left.power'),
  flag(HEATER),
  holder('enum.rooms.office_corner', 'enum', 'Ecke', ['lab.0.table.right']),
  holder('enum.rooms.lab', 'enum', 'Labor', ['lab.0.rack.shelf.power', 'lab.0.table.left.power']),
];
