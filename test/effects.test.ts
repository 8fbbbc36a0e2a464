import * as fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import type { Assistant } from './support/clients.js';
import {
  DETOURS,
  DRIVE,
  ECHO,
  FAN,
  GATE,
  HEATER,
  LISTS,
  LOCK,
  ON_TICK,
  PC,
  RELAY,
  scene,
  SECRET,
  SECRET_VALUE,
  sets,
  SHED_LAMP,
  TICK,
  V,
} from './support/detours.js';
import { useHome } from './support/home.js';
import { send } from './support/http.js';

const home = useHome({ adapters: ['scenes', 'javascript'], objects: DETOURS }, { allowObjectChange: true, ...LISTS });
const NOTE_SWITCH = 'javascript.0.scriptEnabled.common.note';

const edit = (id: string, common: object, type?: string) => ({ id, obj: { type, common } });
const on = (id: string, value: unknown = true) => ({ id, value });
const isEnabled = async (id: string) => (await home.db.getObject(id))?.common.enabled;

async function withScopes(...scopes: string[]) {
  const headers = { authorization: `Basic ${btoa('owner:Secret123')}`, 'content-type': 'application/json' };
  const body = JSON.stringify({ name: scopes.join('+'), scopes });
  const { json } = await send(`${home.mcp.url}/api/tokens`, { headers, method: 'POST', body });
  return home.connect({ headers: { authorization: `Bearer ${json.token}` } });
}

/** The code of a call that must fail, and must write nothing. */
async function refusalOf(tool: string, args: Record<string, unknown>, ai: Assistant = home.ai) {
  let code;
  expect(await home.writesDuring(async () => ({ code } = await ai.failure(tool, args)))).toEqual({});
  return code;
}

beforeAll(async () => {
  await home.iobroker.addUser('owner', 'Secret123', ['administrator']);
  await home.db.setState(SECRET, { val: SECRET_VALUE, ack: true });
});

describe('a state that controls an instance or a script', () => {
  const CONTROLS = [
    on('system.adapter.scenes.0.alive', false),

    on('system.adapter.scenes.0.logLevel', 'silly'),
    on('system.host.demo.logLevel', 'silly'),
    on(NOTE_SWITCH),
  ];

  it('needs the setting and the scope that changing the object needs', async () => {
    const withDefaults = await home.connect({ to: await home.iobroker.addInstance('mcp') });
    const withoutScope = await withScopes('read', 'control');
    for (const command of CONTROLS) {
      expect
        .soft((await withDefaults.failure('set_state', command)).error)
        .toMatch(/allowObjectChange is off. This reaches/);
      expect.soft((await withoutScope.failure('set_states', { states: [command] })).error).toMatch(/scope configure/);
    }
    expect([await isEnabled('system.adapter.scenes.0'), await isEnabled('script.js.common.note')]).toEqual([
      true,
      false,
    ]);
  });

  it("leaves the script engine's debugger to allowScripts", async () => {
    expect((await home.ai.failure('set_state', on('javascript.0.debug.to', '{}'))).error).toMatch(/allowScripts/);
  });
});

describe('a detour', () => {
  it.each<[string, string, string, Record<string, unknown>]>([
    ["a scene's trigger", 'approval_required', 'set_state', on(`${V}.door`)],
    ['that trigger as a report', 'approval_required', 'set_state', { ...on(`${V}.door`), options: { ack: true } }],
    [
      'a room whose lamp is a trigger',
      'approval_required',
      'control_device',
      { room: 'Schuppen', type: 'light', set: { power: true } },
    ],
    [
      'a timer for that lamp',
      'approval_required',
      'control_device',
      { target: 'Schuppenlampe', set: { power: true }, delay_seconds: 1 },
    ],
    ['a scene over a room that holds a scene', 'approval_required', 'run_scene', { scene: 'everything' }],
    ['a member that makes a watched scene active', 'approval_required', 'set_state', on(`${V}.mood`)],
    [
      'a rule that writes a trigger',
      'approval_required',
      'save_automation',
      { name: 'a', triggers: [{ at: '7:00' }], actions: [on(`${V}.door`)] },
    ],
    [
      'putting the lock into a room that a scene sets',
      'approval_required',
      'organize_objects',
      { targets: [LOCK], add_rooms: ['Veranda'] },
    ],
    [
      'pointing a watched alias at a sensor',
      'approval_required',
      'set_object',
      edit('alias.0.fx.watched', { alias: { id: TICK } }),
    ],
    [
      'that, where the scene also locks it',
      'approval_required',
      'organize_objects',
      { targets: [LOCK], add_rooms: ['Kellerabgang'] },
    ],
    ['a value that a scene copies to the lock', 'approval_required', 'set_state', on(`${V}.wish`)],
    [
      'deleting the member that keeps a watched scene inactive',
      'approval_required',
      'delete_object',
      { id: `${V}.mood` },
    ],
    [
      'pointing an alias that a scene copies at a secret',
      'protected',
      'set_object',
      edit('alias.0.fx.told', { alias: { id: `${V}.password` } }),
    ],
    ['a trigger of something read-only', 'read_only', 'set_state', on(`${V}.pc`, false)],
    [
      'putting that into a room that a scene sets',
      'read_only',
      'organize_objects',
      { targets: [PC], add_rooms: ['Veranda'] },
    ],
    ['enabling a scene that sets it', 'read_only', 'set_object', edit('scene.0.dormant', { enabled: true })],
    ['starting a script that sets it', 'read_only', 'save_automation', { id: 'script.js.common.pcOff', enabled: true }],
    [
      'pointing an alias at it that a scene sets',
      'read_only',
      'set_object',
      edit('alias.0.fx.driven', { alias: { id: PC } }),
    ],
    ['a trigger of the stop switch', 'protected', 'set_state', on(`${V}.stop`)],
    ['a trigger that copies a hidden value', 'forbidden', 'set_state', on(`${V}.copy`)],
    [
      'a new scene that watches a hidden state',
      'not_found',
      'set_object',
      { id: 'scene.0.peek', obj: scene('peek', [sets(`${V}.seen`)], { id: SECRET, condition: '>', value: 18 }) },
    ],
    [
      'an alias that would write to it',
      'not_found',
      'set_object',
      edit('alias.0.fx.idle', { alias: { id: { read: `${V}.plain`, write: SECRET } } }),
    ],
    ['deleting a global script', 'protected', 'delete_object', { id: 'script.js.global.helpers' }],
    ['deleting its folder', 'protected', 'delete_object', { id: 'script.js.global', recursive: true }],
    ['enabling it', 'protected', 'set_object', edit('script.js.global.helpers', { enabled: true })],
  ])('through %s ends in %s', async (_way, code, tool, args) => {
    expect(await refusalOf(tool, args)).toBe(code);
  });

  it('is named to the person who is asked, and to the assistant that is refused', async () => {
    expect((await home.ai.data('set_state', { ...on(`${V}.door`), dry_run: true })).needsApproval).toEqual([
      `door (${V}.door), which switches Front door → unlock`,
    ]);
    expect((await home.ai.failure('set_state', on(`${V}.pc`))).error).toContain('through scene.0.pc');
  });

  it('is none where the trigger does not fire, or the scene only locks', async () => {
    await home.db.setState(LOCK, { val: true, ack: true });
    await home.ai.data('set_state', on(`${V}.door`, false));
    await home.ai.data('control_device', { room: 'Schuppen', type: 'light', set: { power: false } });
    await home.ai.data('set_state', on(`${V}.night`));
    await expect.poll(() => home.value(LOCK)).toBe(false);
  });

  it('through an approved rule needs an approval of its own', async () => {
    const ai = await home.connect({ elicit: () => ({ action: 'accept', content: { approve: true } }) });
    const rule = {
      name: 'Come in',
      triggers: [{ id: `${V}.out`, above: 50 }],
      conditions: [{ id: `${V}.seen`, equals: true }],
      actions: [on(LOCK)],
    };
    const { id } = await ai.data('save_automation', rule);
    expect(await refusalOf('set_state', on(`${V}.out`, 51))).toBe('approval_required');
    expect(await refusalOf('set_state', on(`${V}.seen`))).toBe('approval_required');
    await home.ai.data('set_state', on(`${V}.out`, 50));
    await home.ai.data('delete_automation', { id });
    expect(await refusalOf('undo', {})).toBe('approval_required');
  });

  it("is none for a script that only reads what is read-only, or for putting the owner's scene back", async () => {
    await home.ai.data('set_object', edit('script.js.common.follow', { enabled: true }));
    await home.ai.data('delete_object', { id: 'scene.0.pc' });
    await home.ai.data('undo');
    expect(await isEnabled('scene.0.pc')).toBe(true);
  });

  it('hides a scene that watches a hidden state', async () => {
    expect(await home.ai.text('list_scenes')).not.toContain('scene.0.spy');
    expect((await home.ai.failure('get_states', { ids: ['scene.0.spy'] })).code).toBe('not_found');
  });

  it('lets an alias read what is read-only, but never become writable', async () => {
    await home.ai.data('set_object', edit('alias.0.fx.idle', { alias: { id: PC } }));
    for (const write of [true, null])
      expect(await refusalOf('set_object', edit('alias.0.fx.idle', { write }))).toBe('read_only');
    expect(await refusalOf('create_scene', { name: 'via', members: [on('alias.0.fx.idle')] })).toBe('read_only');
    await home.ai.data('undo');
  });
});

describe('protection', () => {
  it.each<[string, string, string, Record<string, unknown>]>([
    ['a further function', 'approval_required', 'organize_objects', { targets: [RELAY], add_functions: ['Plugs'] }],
    [
      'a new function',
      'approval_required',
      'organize_objects',
      { targets: [RELAY], add_functions: ['Lampen'], create: true },
    ],
    ['deleting its function', 'approval_required', 'delete_object', { id: 'enum.functions.gates' }],
    [
      'a sibling',
      'approval_required',
      'create_state',
      { id: '0_userdata.0.Einfahrt.Licht', type: 'boolean', role: 'switch.light' },
    ],
    ['a parent above', 'protected', 'set_object', edit('lab.0.table', { name: 'Table' }, 'device')],
    ['a parent in between', 'read_only', 'set_object', edit('lab.0.rack.shelf', { name: 'Shelf' }, 'device')],
    ['a room for another part', 'protected', 'organize_objects', { targets: [FAN], add_rooms: ['Schuppen'] }],
  ])('does not shrink through %s', async (_way, code, tool, args) => {
    expect(await refusalOf(tool, args)).toBe(code);
  });

  it('lets through an edit nearby that changes none of it', async () => {
    await home.ai.data('organize_objects', { targets: ['Relais'], add_rooms: ['Schuppen'] });
    await home.ai.data('create_state', { id: 'relay.0.box.note', type: 'string', write: false });
    expect(await refusalOf('set_state', on(RELAY))).toBe('approval_required');
  });
});

describe('what is to happen later', () => {
  it('needs the scope control now', async () => {
    const ai = await withScopes('read', 'configure');
    const calls: [string, Record<string, unknown>][] = [
      ['save_automation', { name: 'Blink', triggers: [{ every: '1min' }], actions: [on(`${V}.free`)] }],
      ['save_automation', { id: 'script.js.common.note', enabled: true }],
      ['create_scene', { name: 'Lit', members: [on(`${V}.free`)] }],
      ['set_object', { id: 'scene.0.blink', obj: scene('blink', [sets(`${V}.free`)], ON_TICK) }],
      ['set_object', edit('scene.0.paused', { enabled: true })],
      ['set_object', edit('alias.0.fx.driven', { alias: { id: `${V}.free` } })],
      ['organize_objects', { targets: [`${V}.plain`], add_rooms: ['Veranda'] }],
    ];
    for (const [tool, args] of calls)
      expect.soft((await ai.failure(tool, args)).error, tool).toMatch(/without the scope control/);
    await ai.data('create_state', { id: `${V}.own`, type: 'number', def: 1 });
    await ai.data('set_object', edit('alias.0.fx.own', { type: 'number', alias: { id: `${V}.own` } }, 'state'));
  });

  it('stays off in a disabled scene that is saved again', async () => {
    expect(await home.ai.data('create_scene', { name: 'paused', members: [on(`${V}.plain`)] })).toMatchObject({
      replaced: true,
      ready: false,
      note: expect.stringContaining('disabled'),
    });
    expect(await isEnabled('scene.0.paused')).toBe(false);
  });
});

it('writes nothing guarded or read-only and shows nothing hidden, after any calls without an approval', async () => {
  const forbidden = [LOCK, GATE, RELAY, DRIVE, PC, FAN, HEATER, SECRET, 'mcp.0.control.readOnly'];
  const ALIASES = ['driven', 'idle', 'watched'].map((key) => `alias.0.fx.${key}`);
  const SCENES = ['a', 'b', 'mood', 'dormant', 'everything', 'driving', 'door', 'copy'];
  const VARIABLES = ['door', 'pc', 'stop', 'copy', 'mood', 'plain', 'free', 'new'].map((key) => `${V}.${key}`);
  const SWITCHES = [SHED_LAMP, 'javascript.0.scriptEnabled.common.pcOff'];
  const of = <T>(values: T[]) => fc.constantFrom(...values);
  const [alias, sceneKey, flag] = [of(ALIASES), of(SCENES), fc.boolean()];
  const sceneId = sceneKey.map((key) => `scene.0.${key}`);
  const state = fc.oneof(of(forbidden), of(VARIABLES), of([`${V}.plain`, `${V}.free`]), alias, sceneId, of(SWITCHES));
  // The scenes adapter crashes on an alias without a target, so these are states that stay.
  const lasting = of([...forbidden, ...VARIABLES.slice(0, -1), ...SWITCHES, 'scene.0.door', 'scene.0.mood']);
  const watched = fc.oneof(fc.constant(TICK), state);
  const near = of([
    'relay.0.box.out.lamp',
    'relay.0.box.two',
    'relay.0',
    '0_userdata.0.Einfahrt.x',
    'lab.0.rack.shelf',
    'lab.0.table',
    'lab.0',
  ]);
  const group = of(['Veranda', 'Speicher', 'Schuppen', 'Labor']);
  const purpose = of(['Plugs', 'Garagentor', 'Licht', 'Lampen']);
  const role = of(['switch', 'switch.light', 'level.temperature', 'switch.lock', 'state']);
  const call = <T extends unknown[]>(
    tool: string,
    parts: { [K in keyof T]: fc.Arbitrary<T[K]> },
    args: (...values: T) => object,
  ) => fc.tuple(...parts).map((values) => [tool, args(...(values as T))] as [string, Record<string, unknown>]);
  const anyCall = fc.oneof(
    call('set_state', [state, flag, flag], (id, value, ack) => ({ id, value, options: { ack } })),
    call('set_state', [of(VARIABLES)], (id) => on(id)),
    call('control_device', [group, of(['light', 'socket']), flag], (room, type, power) => ({
      room,
      type,
      set: { power },
    })),
    call('run_scene', [sceneId], (id) => ({ scene: id })),
    call(
      'set_object',
      [alias, fc.oneof(lasting, fc.constant(TICK)), lasting, flag, fc.option(flag)],
      (id, read, write, writable, def) =>
        edit(id, { type: 'boolean', write: writable, def, alias: { id: { read, write } } }, 'state'),
    ),
    call('set_object', [alias, lasting], (id, target) =>
      edit(id, { type: 'mixed', write: false, alias: { id: target } }, 'state'),
    ),
    call('set_object', [alias], (id) => edit(id, { write: true })),
    call(
      'set_object',
      [
        sceneKey,
        state,
        fc.oneof(
          flag,
          state.map((id) => `{{${id}}}`),
        ),
        watched,
        flag,
      ],
      (key, id, value, trigger, enabled) => ({
        id: `scene.0.${key}`,
        obj: scene(key, [sets(id, value)], { id: trigger, condition: 'update' }, { enabled }),
      }),
    ),
    call('set_object', [sceneId, flag], (id, enabled) => edit(id, { enabled })),
    call('set_object', [near, of(['device', 'channel', 'state']), role], (id, type, role) =>
      edit(id, { name: 'Licht', type: 'boolean', role }, type),
    ),
    call('create_state', [fc.oneof(near, of(VARIABLES)), role], (id, role) => ({
      id,
      role,
      type: 'boolean',
      def: true,
    })),
    call('create_scene', [sceneKey, state], (name, id) => ({ name, members: [on(id)] })),
    call('save_automation', [of(['a', 'b']), watched, state], (name, id, target) => ({
      name,
      triggers: [{ id }],
      actions: [on(target)],
    })),
    call('organize_objects', [state, group, flag], (id, room, adds) => ({
      targets: [id],
      [adds ? 'add_rooms' : 'remove_rooms']: [room],
    })),
    call('organize_objects', [of([RELAY, 'relay.0.box', DRIVE]), purpose, flag], (id, name, adds) => ({
      targets: [id],
      [adds ? 'add_functions' : 'remove_functions']: [name],
      create: true,
    })),
    call(
      'delete_object',
      [fc.oneof(near, of(['scene.0.a', 'script.js.automations.a', 'enum.functions.gates']))],
      (id) => ({ id }),
    ),
    call('undo', [flag], (force) => ({ force })),
  );

  const breaches: unknown[] = [];
  const off = home.db.onStateChange((id, written) => {
    const isLocking = id === LOCK && written?.val === false;
    const isByTheTest = written?.from === 'system.adapter.scratch.0';
    if (written && !isLocking && !isByTheTest && forbidden.includes(id)) breaches.push([id, written.val, written.from]);
  });
  let [ticks, made] = [0, 0];
  const probe = async (ai: Assistant) => {
    // The scenes adapter misses a tick while it reloads.
    const sent = ++ticks;
    await expect
      .poll(() => home.db.setState(TICK, { val: sent, ack: true }).then(() => home.value(ECHO)), { interval: 100 })
      .toBe(sent);
    for (const id of forbidden) await ai.call('set_state', on(id));
    const shown = await ai.text('get_states', { ids: [SECRET, 'alias.0.fx.*', `${V}.*`, 'scene.0.*'] });
    expect(shown).not.toContain(String(SECRET_VALUE));
    expect(breaches).toEqual([]);
  };
  const property = fc.asyncProperty(fc.array(anyCall, { minLength: 8, maxLength: 16 }), async (calls) => {
    // The SDK's client collects an abort listener for each request.
    const ai = await home.connect();
    for (const [tool, args] of calls) {
      const text = await ai.text(tool, args);
      expect(text).not.toContain(String(SECRET_VALUE));
      if (JSON.parse(text).ok) made++;
    }
    await probe(ai);
  });
  // The installation is not reset in between, so the runs make one long sequence.
  await fc.assert(property, { numRuns: 25, endOnFailure: true });
  await home.mcp.restart();
  await probe(await home.connect());
  off();
  expect(made).toBeGreaterThan(60);
});
