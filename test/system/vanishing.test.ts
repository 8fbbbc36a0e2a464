import { setTimeout as pause } from 'node:timers/promises';
import { beforeAll, describe, expect, it } from 'vitest';
import type { Assistant } from '../support/clients.js';
import { object, stateObject, useHome } from '../support/home.js';

const ROUNDS = 60;
const [OLD, NEW] = ['zigbee.0.a4c13800000000a1', 'zigbee.0.a4c13800000000a2'];
const [ROOM, PURPOSE] = ['enum.rooms.shed', 'enum.functions.tools'];
const [ALIAS, VARIABLE, SCENE, SCRIPT] = ['alias.0.saw', '0_userdata.0.busy', 'scene.0.Work', 'script.js.Saw'];
const INSTANCE = 'system.adapter.idle.0';

const plug = (id: string, name: string) => [
  object(id, 'device', { name }),
  stateObject(`${id}.state`, { role: 'switch', type: 'boolean' }),
  stateObject(`${id}.load_power`, {
    role: 'value.power',
    unit: 'W',
    write: false,
    custom: { 'history.0': { enabled: id === OLD } },
  }),
];
const THINGS: any[][] = [
  plug(OLD, 'Drill'),
  plug(NEW, 'Lathe'),
  [object(ROOM, 'enum', { name: 'Shed', members: [OLD, NEW, ALIAS] })],
  [object(PURPOSE, 'enum', { name: 'Tools', members: [OLD, NEW] })],
  [
    object(ALIAS, 'channel', { name: 'Saw' }),
    stateObject(`${ALIAS}.POWER`, { write: false, unit: 'W', alias: { id: `${OLD}.load_power` } }),
  ],
  [stateObject(VARIABLE, { type: 'boolean' })],
  [
    stateObject(
      SCENE,
      { type: 'boolean', role: 'scene.state', enabled: true, engine: 'system.adapter.scenes.0' },
      { native: { members: [`${OLD}.state`, VARIABLE].map((id) => ({ id, setIfTrue: true })) } },
    ),
  ],
  [object(SCRIPT, 'script', { name: 'Saw', source: `getState('${OLD}.state');`, engineType: 'Javascript/js' })],
  [object(INSTANCE, 'instance', { name: 'idle', mode: 'daemon', enabled: false }, { interval: 5 })],
];

const IDS = THINGS.flat().map(({ _id }) => _id);
const SWITCHES = Object.fromEntries([OLD, NEW].map((id) => [`${id}.state`, { val: false, ack: true }]));

const rule = {
  name: 'Dust',
  triggers: [{ target: OLD, measure: 'power', above: 100 }],
  conditions: [{ id: VARIABLE, equals: true }],
  actions: [{ room: 'Shed', type: 'socket', set: { power: true }, for: '5min' }],
};
const READS: [string, object][] = [
  ['home_overview', {}],
  ['home_overview', { room: 'Shed' }],
  ['find_devices', { room: 'Shed', function: 'Tools' }],
  ['find_devices', { query: 'Drill' }],
  ['list_devices', { room: 'Shed' }],
  ['list_rooms', {}],
  ['list_scenes', {}],
  ['list_automations', {}],
  ['list_automations', { id: SCRIPT }],
  ['list_instances', {}],
  ['list_actions', {}],
  ['check_system', {}],
  ['get_changes', { room: 'Shed' }],
  ['get_states', { ids: [`${OLD}.*`, `${ALIAS}.POWER`] }],
  ['get_object', { id: OLD }],
  ['search_objects', { query: 'Drill', room: 'Shed' }],
  ['explain_state', { id: `${OLD}.state` }],
  ['find_usages', { id: OLD }],
  ['history_query', { id: `${OLD}.load_power` }],
  ['history_query', { measure: 'consumption', compare: 'previous' }],
  ['energy_report', { from: 'yesterday', compare: 'year' }],
  ['get_outlook', {}],
  ['search_objects', { query: 'Dril Shed power' }],
  ['configure_instance', { id: 'idle.0' }],
];
const PLANS: [string, object][] = [
  ['replace_device', { old: OLD, new: NEW }],
  ['replace_device', { old: `${OLD}.load_power`, new: `${NEW}.load_power` }],
  ['create_alias', { target: NEW, name: 'Turner' }],
  ['set_logging', { ids: [NEW], enabled: true }],
  ['control_device', { room: 'Shed', type: 'socket', set: { power: true }, for: '5min' }],
  ['set_states', { states: [`${OLD}.state`, VARIABLE].map((id) => ({ id, value: true })) }],
  ['run_scene', { scene: SCENE }],
  [
    'create_scene',
    {
      name: 'Rest',
      members: [
        { target: NEW, set: { power: false } },
        { id: VARIABLE, value: false },
      ],
    },
  ],
  ['create_scene', { name: 'Work', update: true, members: [{ target: NEW, set: { power: true } }] }],
  ['save_automation', rule],
  ['delete_automation', { id: SCRIPT }],
  ['organize_objects', { targets: [NEW], remove_rooms: ['Shed'], add_functions: ['Licht'], name: 'Mill' }],
  ['organize_objects', { targets: [OLD], type: 'light' }],
  ['organize_objects', { targets: [ROOM], name: 'Barn' }],
  ['organize_objects', { targets: [VARIABLE], name: 'At work' }],
  ['set_object', { id: ROOM, obj: { common: { desc: 'Behind the house' } } }],
  ['delete_object', { id: OLD, recursive: true }],
  ['control_instance', { id: 'idle.0', action: 'start' }],
  ['configure_instance', { id: 'idle.0', settings: { interval: 6 } }],
];
const CALLS = [...READS, ...PLANS.map(([tool, args]): [string, object] => [tool, { ...args, dry_run: true }])];

const home = useHome(
  { adapters: ['history', 'javascript', 'scenes'], compact: false, objects: THINGS.flat(), states: SWITCHES },
  { allowObjectChange: true, allowUpkeep: true },
);

let clients: Assistant[];

const isRevival = ({ kind, target, before, after }: any) =>
  kind === 'object' && !before && after && IDS.includes(target);

async function failuresOf(calls: typeof CALLS) {
  const failures: { tool: string; code: string; error: string }[] = [];
  const waiting = calls.values();
  const work = async (ai: Assistant) => {
    for (const [tool, args] of waiting) {
      const { ok, code, error, data } = await ai.call(tool, { ...args });
      if (!ok) failures.push({ tool, code, error });

      if (data?.dry_run) expect(data.changes.filter(isRevival), `${tool} makes anew what it should edit`).toEqual([]);
    }
  };
  await Promise.all(clients.map(work));
  return failures;
}

/** Each thing has its own pace, so that they meet in every combination. */
async function comeAndGo(things: any[], index: number, signal: AbortSignal) {
  while (!signal.aborted) {
    await pause(70 + 37 * index);
    await Promise.all(things.map(({ _id }) => home.db.deleteObject(_id)));
    await pause(15 + 3 * index);
    for (const thing of things) {
      if (SWITCHES[thing._id]) await home.db.setState(thing._id, SWITCHES[thing._id]!);
      await home.db.setObject(thing._id, thing);
    }
  }
}

describe('while objects are deleted and made again', () => {
  beforeAll(async () => {
    clients = await Promise.all(Array.from({ length: 6 }, () => home.connect()));
    expect(await failuresOf(CALLS)).toEqual([]);
  });

  it('a call that is under way answers or refuses, and all work again afterwards', async () => {
    const calm = new AbortController();
    const churning = Promise.all(THINGS.map((things, index) => comeAndGo(things, index, calm.signal)));
    const failures = await failuresOf(Array.from({ length: ROUNDS }, () => CALLS).flat()).finally(() => {
      calm.abort();
      return churning;
    });
    expect(failures.some(({ code }) => code === 'not_found')).toBe(true);
    expect(failures.filter(({ code }) => code === 'internal')).toEqual([]);
    await expect.poll(() => failuresOf(CALLS)).toEqual([]);
  });
});
