import * as fc from 'fast-check';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { LIMITS } from '../../src/common/limits.js';
import { stateObject, useHome } from '../support/home.js';
import { post, statelessRequest } from '../support/http.js';

const CALLS_PER_TOOL = 60;
const T = '0_userdata.0.odd';
const PLUG = 'zigbee.0.a4c1380000000007';
const OUR_FAULTS = ['internal', 'timeout', 'outcome_unknown'];

const alias = (id: string, link: unknown) => stateObject(`alias.0.odd.${id}`, { alias: link });
const group = (_id: string, members: unknown, name: unknown = _id) => ({
  _id,
  type: 'enum',
  common: { name, members },
});
const scene = (id: string, members: unknown) =>
  stateObject(`scene.0.${id}`, { type: 'boolean', role: 'scene.state', enabled: true }, { native: { members } });
const WRONG = [null, 7, true, 'text', [], [null, 7, {}], { en: 7, de: null }, { toString: 1, valueOf: 1 }];
const COMMON_KEYS = 'name type role unit min max step states smartName custom color icon desc def enabled statusStates';
const everyKey = (keys: string, value: unknown) => Object.fromEntries(keys.split(' ').map((key) => [key, value]));

const MALFORMED: any[] = [
  { _id: T, type: 'device' },
  { _id: `${T}.bare`, type: 'state' },
  { _id: `${T}.untyped`, common: { name: 'Untyped' } },
  stateObject(`${T}.numbered`, { name: 42 }),
  stateObject(`${T}.backwards`, { role: 'level.dimmer', min: 100, max: 0, step: 0 }),
  alias('self', { id: 'alias.0.odd.self' }),
  alias('ping', { id: 'alias.0.odd.pong' }),
  alias('pong', { id: { read: 'alias.0.odd.ping', write: 'alias.0.odd.ping' } }),
  alias('formula', { id: `${T}.numbered`, read: 'val +', write: 'val.a.b' }),
  group('enum.rooms.ouroboros', ['enum.rooms.ouroboros', 'enum.rooms', T, 'alias.0.odd'], 'Ouroboros'),
  { _id: 'enum.rooms.bare', type: 'enum' },
  scene('hen', [{ id: 'scene.0.egg', setIfTrue: true }]),
  scene('egg', [{ id: 'scene.0.hen', setIfTrue: true }]),
  ...WRONG.flatMap((wrong, index) => [
    { _id: `${T}.common${index}`, type: 'state', common: wrong, native: wrong },
    { _id: `${T}.part${index}`, type: 'channel', common: everyKey(COMMON_KEYS, wrong), native: {} },
    stateObject(`${T}.part${index}.fields`, everyKey(COMMON_KEYS, wrong)),
    stateObject(`${T}.part${index}.on`, { name: wrong, states: wrong, type: 'boolean', role: 'switch.light' }),
    stateObject(`${T}.part${index}.logged`, { custom: { 'history.0': wrong } }, { acl: wrong }),
    alias(`link${index}`, { id: wrong, read: wrong, write: wrong }),
    group(`enum.functions.odd${index}`, wrong, wrong),
    scene(`members${index}`, wrong),
    scene(`member${index}`, [wrong, everyKey('id setIfTrue delay', wrong), { id: `${T}.numbered`, setIfTrue: wrong }]),
    { _id: `script.js.odd${index}`, type: 'script', common: everyKey('name source engine engineType', wrong) },
    { _id: `system.adapter.odd${index}`, type: 'adapter', common: everyKey('title desc version keywords', wrong) },
    {
      _id: `system.adapter.odd${index}.0`,
      type: 'instance',
      common: { name: `odd${index}`, mode: 'daemon' },
      native: wrong,
    },
  ]),
];
const ODD_IDS = MALFORMED.map(({ _id }) => _id as string);

// The controller refuses these today, but loads them from an old backup.
const RESTORED = MALFORMED.filter(({ _id }) => /^alias.*(self|ping|pong)$/.test(_id));

const home = useHome(
  { compact: false, adapters: ['history', 'javascript'], objects: RESTORED },
  { allowObjectChange: true, guarding: false },
);
const listener = createServer((socket) => socket.destroy());
let pid: number;
let realIds: string[];

beforeAll(async () => {
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  pid = await home.mcp.pid();
  const objects = await home.db.getObjects('');
  realIds = objects.map(({ _id }) => _id).filter((id) => /^(hm-rpc|zigbee|hue|shelly|alias|0_userdata)\.0\./.test(id));
  let refused = 0;
  for (const [index, object] of MALFORMED.entries()) {
    await home.db.setObject(object._id, object).catch(() => refused++);
    if (object._id.startsWith(T)) await home.db.setState(object._id, { val: WRONG[index % 7] as any, ack: true });
  }
  // A few are too broken for ioBroker to store.
  expect(refused).toBeLessThan(MALFORMED.length / 5);
  await home.iobroker.waitFor(
    'the last object',
    async () => (await home.ai.call('get_object', { id: ODD_IDS.at(-1) })).ok,
  );
});
afterAll(() => void listener.close());

const NASTY = ['', ' ', '*', '**.*', '.', '..', '%', '%E0%A4%A', '\0', '\ud800', '(', '[', '\\', '$&', '{}', 'null'];
const PROTOTYPE_KEYS = ['__proto__', 'constructor', 'toString', 'length'];
const TIMES = ['-2h', 'yesterday', '06:30', '24:00', 'sunset', '5min', '1d', '0s', '9999-12-31', '0000-01-01', '1e9'];
const VALUES = ['on', '21,5', '50%', '+10', 'red', '#ff0', 'warm', '0', '1', 'mon-fri', 'light', 'de', 'history.0'];
const WORDS: [RegExp, () => string[]][] = [
  [/^(ids?|targets?|members|pattern|query|old|new)$/, () => [...realIds, ...ODD_IDS, ...ODD_IDS, `${T}.*`, `${T}.new`]],
  [/room|function/, () => ['Küche', 'Wohnzimmer', 'Licht', 'Ouroboros', 'bare', 'odd1', 'odd6', 'enum.rooms']],
  [/scene|name/, () => ['Fernsehabend', 'hen', 'egg', 'members5', 'member1', 'member7', 'New']],
  [/path/, () => ['', '/a', '/a/b.txt', '/a/b.txt/c', '/../x', '/ä %20'].map((name) => `0_userdata.0${name}`)],
  [/^(from|to|start|end|since|until|at|after|before|for|wait|every|offset|interval|bucket)$/, () => TIMES],
];
const junkText = fc.oneof(fc.constantFrom(...NASTY, ...PROTOTYPE_KEYS), fc.string({ unit: 'binary' }));
const junk = fc.oneof(junkText, fc.jsonValue({ maxDepth: 2 }), fc.constantFrom(...WRONG, -1, 1e308, 2 ** 53, 0.5));
const mostly = (usual: fc.Arbitrary<unknown>, weight: number) => fc.oneof({ arbitrary: usual, weight }, junk);

/** Mostly what the schema allows and the home has, or few calls would get past validation. */
function fitting(schema: any, key = ''): fc.Arbitrary<unknown> {
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (schema.anyOf) return fc.oneof(...schema.anyOf.map((option: unknown) => fitting(option, key)));
  if (schema.type === 'boolean') return fc.boolean();
  if (schema.type === 'integer') return fc.integer({ min: schema.minimum ?? -1, max: schema.maximum ?? 200 });
  if (schema.type === 'number') return mostly(fc.integer({ min: -10, max: 110 }), 5);
  if (schema.type === 'array') return fc.array(fitting(schema.items ?? {}, key), { minLength: 1, maxLength: 3 });
  if (schema.type === 'string')
    return mostly(fc.constantFrom(...(WORDS.find(([keys]) => keys.test(key))?.[1]() ?? VALUES)), 5);
  if (schema.type !== 'object') return junk;
  if (!schema.properties) {
    const common = fc.dictionary(fc.constantFrom(...COMMON_KEYS.split(' '), 'alias', 'members'), junk, { maxKeys: 2 });
    return fc.oneof(common, fc.record({ type: fc.constantFrom('state', 'enum', 'folder'), common, native: junk }));
  }
  const fields = Object.entries(schema.properties).map(([name, field]) => {
    const value = mostly(fitting(field, name), 15);
    const absent = { arbitrary: fc.constant(undefined), weight: ['id', 'set', 'value'].includes(name) ? 1 : 6 };
    return [name, schema.required?.includes(name) ? value : fc.oneof(absent, { arbitrary: value, weight: 2 })];
  });
  return fc.record(Object.fromEntries(fields));
}

/** Nothing may reach past this machine, stop what the test runs on, or leave a rule running. */
function confined(tool: string, args: any) {
  if (tool === 'ping_host')
    return { ...args, host: '127.0.0.1', port: (listener.address() as AddressInfo).port, count: 1 };
  if (tool === 'control_instance') return { ...args, id: 'absent.0' };
  // Once its logging changes, history subscribes anew, and crashes on the malformed enums.
  return ['save_automation', 'set_logging', 'replace_device'].includes(tool) ? { ...args, dry_run: true } : args;
}

async function faultsIn(calls: [tool: string, args: any][]) {
  const faults: string[] = [];
  const waiting = calls.values();
  const work = async () => {
    const ai = await home.connect();
    for (const [tool, args] of waiting) {
      const text = await ai.text(tool, args);
      if (OUR_FAULTS.includes(JSON.parse(text).code)) faults.push(`${tool} ${JSON.stringify(args)}`);
      if (tool !== 'read_file') expect(text.length).toBeLessThanOrEqual(LIMITS.resultCharacters);
    }
  };
  await Promise.all(Array.from({ length: 8 }, work));
  return faults;
}

async function expectNoFaults(faults: string[]) {
  const logged = home.iobroker.logText().match(/(?<=error: mcp\.\d ).*(failed: |[Uu]nhandled|[Uu]ncaught).{0,400}/g);
  expect({ faults, logged }).toEqual({ faults: [], logged: null });
  expect(await home.mcp.pid()).toBe(pid);
}

describe('with malformed objects in the database', () => {
  it('every tool that needs no argument answers', async () => {
    const tools = (await home.ai.tools()).filter(
      ({ inputSchema, annotations }) => annotations?.readOnlyHint && !inputSchema.required?.length,
    );
    expect(tools.length).toBeGreaterThan(10);
    await expectNoFaults(await faultsIn(tools.map(({ name }) => [name, {}])));
  });

  it('each of them can be read, explained and aimed at', async () => {
    const calls = ODD_IDS.flatMap((id): [string, object][] => [
      ...['get_object', 'explain_state', 'find_usages', 'history_query'].map((tool): [string, object] => [
        tool,
        { id },
      ]),
      ['get_states', { ids: [id] }],
      ['search_objects', { query: id }],
      ['set_state', { id, value: 1 }],
      ['run_scene', { scene: id }],
      ['control_device', { target: id, set: { power: true }, dry_run: true }],
      ['organize_objects', { targets: [id], room: 'Ouroboros', dry_run: true }],
      ['set_object', { id, obj: { common: { desc: 'Seen' } }, dry_run: true }],
      ['delete_object', { id, recursive: true, dry_run: true }],
      ['create_alias', { target: id, dry_run: true }],
      ['create_alias', { target: PLUG, room: id, dry_run: true }],
      ['set_logging', { ids: [id], enabled: true, dry_run: true }],
      ['replace_device', { old: id, new: `${PLUG}.state`, dry_run: true }],
      ['replace_device', { old: PLUG, new: id, dry_run: true }],
      ['create_scene', { name: id, update: true, members: [{ id: `${PLUG}.state`, value: true }], dry_run: true }],
    ]);
    await expectNoFaults(await faultsIn(calls));
  });

  it('each kind of state can be offered in place of each other', async () => {
    const states = (await home.db.getObjects('')).filter(({ _id, type }) => type === 'state' && realIds.includes(_id));
    const kindOf = ({ common: { role, type, unit, write } }: any) => [role, type, unit, write].join();
    const ids = [...new Map(states.map((state) => [kindOf(state), state._id])).values()];
    expect(ids.length).toBeGreaterThan(30);
    const calls = ids.flatMap((old) =>
      ids.map((fresh): [string, object] => ['replace_device', { old, new: fresh, dry_run: true }]),
    );
    await expectNoFaults(await faultsIn(calls));
  });

  it('the settings of each instance are shown and changed, or refused', async () => {
    const ai = await home.connect({ to: await home.iobroker.addInstance('mcp', { allowUpkeep: true }) });
    const calls = WRONG.flatMap((_, index) =>
      [undefined, { en: 8 }].map((settings) =>
        ai.call('configure_instance', { id: `odd${index}.0`, settings, dry_run: Boolean(settings) }),
      ),
    );
    const answers = await Promise.all(calls);
    expect(answers.some(({ ok }) => ok)).toBe(true);
    await expectNoFaults(answers.filter(({ code }) => OUR_FAULTS.includes(code)).map(({ error }) => error));
  });

  it('generated URIs are read, completed or refused', async () => {
    const scheme = fc.constantFrom('iobstate://', 'iobobject://', 'ioblog://', 'iobhome://', 'iobhome://rooms/', '');
    const path = fc.oneof(junkText, fc.constantFrom(...ODD_IDS, 'rooms', 'devices', 'scenes', 'Ouroboros'));
    const faults = [];
    for (const [head, rest, tail] of await fc.sample(
      fc.tuple(scheme, path, fc.constantFrom('', '', '/', '?cursor=-1')),
      300,
    )) {
      const uri = head + rest + tail;
      const completion = { ref: { type: 'ref/resource' as const, uri: head }, argument: { name: 'id', value: rest } };
      const answers = await Promise.allSettled([
        home.ai.read(uri),
        home.ai.subscribe(uri),
        home.ai.client.complete(completion),
      ]);
      if (answers.some((answer) => answer.status === 'rejected' && ![-32002, -32602].includes(answer.reason.code)))
        faults.push(uri);
    }
    await expectNoFaults(faults);
  });

  it('generated messages never get a server error', async () => {
    const method = fc.constantFrom('tools/call', 'prompts/get', 'resources/read', 'completion/complete', 'tools/list');
    const params = fc.dictionary(fc.constantFrom('arguments', 'uri', 'ref', 'argument', 'cursor'), junk);
    const faults = [];
    for (const [name, given, info] of await fc.sample(fc.tuple(method, params, junk), 200)) {
      const { message, headers } = statelessRequest(name, { ...given, name: 'status_report' }, info as string);
      if ((await post(`${home.mcp.url}/mcp`, message, headers)).status! >= 500) faults.push(JSON.stringify(message));
    }
    await expectNoFaults(faults);
  });

  it('every tool takes generated arguments, or refuses them', async () => {
    const tools = await home.ai.tools();
    const rounds = await Promise.all(
      tools.map(async ({ name, inputSchema }) =>
        (await fc.sample(fitting(inputSchema), CALLS_PER_TOOL)).map((args): [string, object] => [
          name,
          confined(name, args),
        ]),
      ),
    );
    // In turns, so that each tool meets what the others have left behind.
    await expectNoFaults(await faultsIn(rounds[0]!.flatMap((_, turn) => rounds.map((calls) => calls[turn]!))));
  });
});
