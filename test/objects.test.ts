import { beforeAll, describe, expect, it } from 'vitest';
import { ERAS } from './support/clients.js';
import { stateObject, useHome } from './support/home.js';
import { post, statelessRequest } from './support/http.js';

const T = '0_userdata.0.t';
const KITCHEN_LIGHT = 'shelly.0.SHSW-1#058A41#1';
const SCRIPT = 'script.js.common.Flurlicht';
const CAMERA = 'system.adapter.camera.0';
const MASK = '********';
const BULK = 20_000;

const bulkIds = Array.from({ length: BULK }, (_, index) => `bulk.0.s${index}`);
const object = (_id: string, type: string, common: object = {}, rest: object = {}): any => ({
  _id,
  type,
  common: { name: _id, ...common },
  native: {},
  ...rest,
});
const cameraNative = {
  host: '192.0.2.7',
  login: 'declared-secret',
  cipher: '$/aes-192-cbc:00:ff',
  password: 'undeclared-secret',
  stream: 'rtsp://viewer:url-secret@192.0.2.7/live',
  accounts: [
    { user: 'anna', token: 'first-secret' },
    { user: 'ben', token: 'second-secret' },
  ],
};
const home = useHome({
  adapters: ['scenes'],
  objects: [
    ...bulkIds.map((id) => stateObject(id)),
    object('enum.functions.bulk', 'enum', { members: bulkIds.slice(0, 1500), icon: 'bulk.svg' }),
    object(`${T}.large`, 'channel', {}, { native: { small: 1, table: '"😀'.repeat(30_000) } }),
    object('system.adapter.camera', 'adapter'),
    object(
      CAMERA,
      'instance',
      { name: 'camera', enabled: false, host: 'elsewhere', mode: 'none' },
      { native: cameraNative, protectedNative: ['login', 'cipher'], encryptedNative: ['cipher'] },
    ),
    object('system.certificates', 'config', {}, { native: { certificates: { own: 'key-material' } } }),
    stateObject('camera.0.accessToken', { type: 'string' }),
    stateObject(`${T}.a`),
    stateObject(`${T}.b`, { type: 'boolean' }),
  ],
  states: { 'camera.0.accessToken': { val: 'state-secret' } },
});

const search = async (query: string, filters: object = {}) =>
  (await home.ai.data('search_objects', { query, ...filters })).results;
const idsFound = async (query: string, filters?: object) => (await search(query, filters)).map(({ id }: any) => id);
const shown = async (id: string) => (await home.ai.data('get_object', { id })).object;
const stored = (id: string): Promise<any> => home.db.getObject(id);
const edit = (id: string, obj: object) => home.ai.call('set_object', { id, obj });

describe('search_objects', () => {
  it.each(['Küchenlicht', 'kuechenlicht', 'kitchen light', ' KÜCHENLICHT '.normalize('NFD')])(
    "ranks the kitchen light first for %j, in the system's language",
    async (query) => {
      expect((await search(query))[0]).toMatchObject({
        id: KITCHEN_LIGHT,
        name: 'Küchenlicht',
        type: 'device',
        adapter: 'shelly.0',
      });
    },
  );

  it.each(ERAS)('gives names in the language asked for (%s)', async (era) => {
    const ai = await home.connect({ era });
    const { results } = await ai.data('search_objects', { query: 'Esstischlampe', language: 'EN' });
    expect(results[0]).toMatchObject({ name: 'Dining table lamp', room: 'Kitchen' });
  });

  it('ranks an exact id first, and a whole name above a part of one', async () => {
    expect((await idsFound('bulk.0.s12'))[0]).toBe('bulk.0.s12');
    expect((await idsFound('Bad'))[0]).toBe('enum.rooms.upper.bathroom');
  });

  it('finds the office light, and not the socket beside it', async () => {
    const ids = await idsFound('Büro Licht', { room: 'Büro' });
    expect(ids).not.toEqual([]);
    expect(ids.filter((id: string) => !id.startsWith('hm-rpc.0.OEQ0100001'))).toEqual([]);
  });

  it.each(['Küche', 'kitchen', 'enum.rooms.ground.kitchen', 'Erdgeschoss'])(
    "counts a device's states as in its room, given as %j",
    async (room) => {
      const ids = await idsFound('', { room, type: 'state', role: 'switch', adapter: 'hue' });
      expect(ids).toContain('hue.0.Esstisch.on');
      expect(ids).not.toContain('hue.0.Nachttisch.on');
    },
  );

  it('refuses an unknown room and a negative limit', async () => {
    expect((await home.ai.failure('search_objects', { query: '', room: 'Sauna' })).candidates).toContain('Küche');
    expect((await home.ai.failure('search_objects', { query: 'a', limit: -1 })).error).toMatch(/limit/);
  });

  it('follows objects that others create, rename and delete', async () => {
    await home.db.setObject(`${T}.live`, stateObject(`${T}.live`, { name: 'Zisterne' }));
    await expect.poll(() => idsFound('zisterne')).toEqual([`${T}.live`]);
    await home.db.setObject(`${T}.live`, stateObject(`${T}.live`, { name: 'Regentonne' }));
    await expect.poll(() => idsFound('regentonne')).toEqual([`${T}.live`]);
    expect(await idsFound('zisterne')).toEqual([]);
    await home.db.deleteObject(`${T}.live`);
    await expect.poll(() => idsFound('regentonne')).toEqual([]);
  });

  it('gives 50 results unless asked for more, and pages within the bound', async () => {
    const first = await home.ai.data('search_objects', { query: '', adapter: 'bulk.0' });
    expect([first.results.length, first.total]).toEqual([50, BULK]);
    const pages = await home.ai.pages('search_objects', { query: 's19', adapter: 'bulk.0', limit: 100_000 });
    const ids = pages.flatMap(({ results }) => results.map(({ id }: any) => id));
    expect(pages.length).toBeGreaterThan(1);
    expect(ids.toSorted()).toEqual(bulkIds.filter((id) => id.includes('s19')).toSorted());
  });

  it('lets the very first call after a start wait for the whole index', async () => {
    const { url } = await home.iobroker.addInstance('mcp', {}, { waitUntilConnected: false });
    const call = { name: 'search_objects', arguments: { query: '', adapter: 'bulk.0', limit: 1 } };
    const { message, headers } = statelessRequest('tools/call', call);
    let answer: any;
    await home.iobroker.waitFor('the port to open', async () =>
      Boolean((answer = await post(`${url}/mcp`, message, headers).catch(() => undefined))),
    );
    expect(JSON.parse(answer.json.result.content[0].text)).toMatchObject({ ok: true, data: { total: BULK } });
    await home.iobroker.instance('mcp.1').stop();
  });
});

describe('list_rooms and list_functions', () => {
  it('lists nested rooms with their members, and takes each printed name back', async () => {
    const { rooms, total } = await home.ai.data('list_rooms');
    expect(total).toBe(rooms.length);
    expect(rooms.find(({ id }: any) => id === 'enum.rooms.ground.kitchen')).toMatchObject({
      name: 'Küche',
      parent: 'enum.rooms.ground',
      items: expect.arrayContaining([expect.objectContaining({ id: 'hue.0.Esstisch', name: 'Esstischlampe' })]),
    });
    for (const { name, items } of rooms) {
      const found = await idsFound('', { room: name, limit: 1, adapter: items[0]?.id });
      expect(found).toEqual([items[0]?.id ?? expect.any(String)]);
    }
  });

  it('continues a large one on the next page, and gives icons on request', async () => {
    const pages = await home.ai.pages('list_functions', { language: 'en', withIcons: true });
    const functions = pages.flatMap((page) => page.functions);
    const parts = functions.filter(({ id }) => id === 'enum.functions.bulk');
    expect(parts.flatMap(({ items }) => items.map(({ id }: any) => id))).toEqual(bulkIds.slice(0, 1500));
    expect(parts[0].icon).toBe('bulk.svg');
    expect(functions.map(({ name }) => name)).toContain('Heating');
    expect(await home.ai.text('list_functions')).not.toContain('bulk.svg');
  });
});

describe('get_object', () => {
  it('gives the stored object, or near ids', async () => {
    expect(await shown(KITCHEN_LIGHT)).toEqual(await stored(KITCHEN_LIGHT));
    expect((await home.ai.failure('get_object', { id: 'hue.0.Estisch' })).near).toContain('hue.0.Esstisch');
  });

  it('outlines a large object, hands it out in pieces, and loses nothing when the outline is written back', async () => {
    const whole = await stored(`${T}.large`);
    const [outline, ...pieces] = await home.ai.pages('get_object', { id: `${T}.large` });
    expect(outline.omitted).toEqual(['native.table']);
    expect(JSON.parse(pieces.map(({ json }) => json).join(''))).toEqual(whole);
    expect((await edit(`${T}.large`, outline.object)).ok).toBe(true);
    expect((await stored(`${T}.large`)).native).toEqual(whole.native);
  });
});

describe('secrets', () => {
  it('are masked in objects and states, by tool and by URI', async () => {
    const camera = await shown(CAMERA);
    expect(camera.native).toEqual({
      host: '192.0.2.7',
      login: MASK,
      cipher: MASK,
      password: MASK,
      stream: `rtsp://viewer:${MASK}@192.0.2.7/live`,
      accounts: [
        { user: 'anna', token: MASK },
        { user: 'ben', token: MASK },
      ],
    });
    expect(await home.ai.read(`iobobject://${CAMERA}`)).toEqual(camera);
    expect((await home.ai.data('get_states', { ids: ['camera.0.*'] })).states).toMatchObject([{ value: MASK }]);
    expect((await home.ai.read('iobstate://camera.0.accessToken')).val).toBe(MASK);
  });

  it("are masked in ioBroker's own objects", async () => {
    expect((await shown('system.config')).native.secret).toBe(MASK);
    expect((await shown('system.user.admin')).common.password).toBe(MASK);
    expect((await shown('system.certificates')).native.certificates.own).toBe(MASK);
  });

  it('survive an edit that leaves them out', async () => {
    expect((await edit(CAMERA, { common: { title: 'Door camera' } })).ok).toBe(true);
    expect(await stored(CAMERA)).toMatchObject({ common: { title: 'Door camera' }, native: cameraNative });
  });

  it('survive when the masked object is edited and written back, and follow their rows', async () => {
    const camera = await shown(CAMERA);
    camera.native.host = '192.0.2.8';
    camera.native.accounts.reverse();
    expect((await edit(CAMERA, camera)).ok).toBe(true);
    const accounts = cameraNative.accounts.toReversed();
    expect((await stored(CAMERA)).native).toEqual({ ...cameraNative, host: '192.0.2.8', accounts });
  });

  it('are never replaced by their mask, nor by clear text where they are stored encrypted', async () => {
    const before = await stored(CAMERA);
    for (const native of [{ stream: `rtsp://viewer:${MASK}@192.0.2.9/live` }, { host: MASK }, { cipher: 'clear' }]) {
      expect((await edit(CAMERA, { native })).code).toBe('invalid_argument');
    }
    expect(await stored(CAMERA)).toEqual(before);
    expect((await home.ai.failure('set_state', { id: 'camera.0.accessToken', value: MASK })).error).toMatch(/mask/);
    expect(await home.value('camera.0.accessToken')).toBe('state-secret');
  });
});

describe('create_state and set_object', () => {
  it('creates a state with a reliable first value, usable at once', async () => {
    const id = `${T}.Füllstand 1`;
    await home.ai.data('create_state', { id, type: 'Number', unit: '%', min: '0', max: 100, def: '12,5' });
    expect((await stored(id)).common).toEqual({
      name: 'Füllstand 1',
      type: 'number',
      role: 'state',
      read: true,
      write: true,
      unit: '%',
      min: 0,
      max: 100,
      def: 12.5,
    });
    expect(await home.db.getState(id)).toMatchObject({ val: 12.5, ack: true, q: 0 });
    expect(await home.ai.data('set_state', { id, value: 20 })).toMatchObject({ previous: 12.5 });
    expect((await home.ai.failure('create_state', { id })).code).toBe('already_exists');
  });

  it.each([
    [{ id: `${T}.new*` }, /cannot contain "\*"/],
    [{ id: `${T}..new` }, /not a full id/],
    [{ id: `${T}.new`, min: 5, max: 1 }, /min is greater/],
    [{ id: `${T}.new`, type: 'number', max: 10, def: 11 }, /range/],
    [{ id: 'alias.0.new' }, /common.alias/],
  ])('creates nothing for %j', async (args, message) => {
    const before = await home.db.getObjects(args.id.slice(0, 7));
    expect((await home.ai.failure('create_state', args)).error).toMatch(message);
    expect(await home.db.getObjects(args.id.slice(0, 7))).toEqual(before);
  });

  it('replaces given keys whole, removes null ones and keeps the rest', async () => {
    const id = `${T}.merged`;
    const first = { type: 'channel', common: { name: 'A', desc: 'B' }, native: { list: [1, 2, 3], constructor: 'C' } };
    expect((await edit(id, first)).data).toEqual({ id, created: true });
    expect((await edit(id, { common: { desc: null }, native: { list: [9] } })).data).toEqual({ id, created: false });
    const { common, native } = await stored(id);
    expect(JSON.stringify([common, native])).toBe('[{"name":"A"},{"list":[9],"constructor":"C"}]');
  });

  it('adds and removes the logging of one instance, or of all', async () => {
    const id = `${T}.logged`;
    expect(await edit(id, stateObject(id, { custom: { 'history.0': { enabled: true } } }))).toMatchObject({
      code: 'not_found',
      error: expect.stringMatching(/no such instance/),
    });
    for (const name of ['history.0', 'sql.0']) {
      const instance = {
        _id: `system.adapter.${name}`,
        type: 'instance',
        common: { name, enabled: false, mode: 'none' },
        native: {},
      };
      await home.db.setObject(instance._id, instance as never);
    }
    await edit(id, stateObject(id, { custom: { 'history.0': { enabled: true } } }));
    await edit(id, { common: { custom: { 'sql.0': { enabled: true } } } });
    expect(Object.keys((await stored(id)).common.custom)).toEqual(['history.0', 'sql.0']);
    await edit(id, { common: { custom: { 'history.0': null } } });
    expect((await stored(id)).common.custom).toEqual({ 'sql.0': { enabled: true } });
    await edit(id, { common: { custom: null } });
    expect((await stored(id)).common.custom).toBeUndefined();
  });

  it("keeps an alias's formula when it is pointed elsewhere, and says so", async () => {
    const [id, formulas] = ['alias.0.scaled', { read: 'val / 10', write: 'val * 10' }];
    for (const key of ['first', 'second']) await edit(`${T}.${key}`, stateObject(`${T}.${key}`));
    await edit(id, stateObject(id, { alias: { id: `${T}.first`, ...formulas } }));
    expect((await edit(id, { common: { alias: { id: `${T}.second` } } })).data.note).toMatch(
      /keeps its formula.*val \/ 10/,
    );
    expect((await stored(id)).common.alias).toEqual({ id: `${T}.second`, ...formulas });
    await edit(id, { common: { alias: { id: `${T}.first`, read: null, write: null } } });
    expect((await stored(id)).common.alias).toEqual({ id: `${T}.first` });
  });

  it('loses none of several edits that arrive together', async () => {
    const keys = ['a', 'b', 'c', 'd', 'e', 'f'];
    await Promise.all(keys.map((key) => home.ai.data('set_object', { id: `${T}.a`, obj: { native: { [key]: 1 } } })));
    expect(Object.keys((await stored(`${T}.a`)).native).toSorted()).toEqual(keys);
    const created = await Promise.all(keys.map((def) => home.ai.call('create_state', { id: `${T}.once`, def })));
    expect(created.filter(({ ok }) => ok)).toHaveLength(1);
  });

  it.each([
    [{ name: 'Misplaced' }, /go in common/],
    [{ type: 'channel' }, /cannot change/],
    [{ _id: `${T}.b` }, /_id/],
    [{ common: { min: 'low' } }, /must be a number/],
  ])('refuses the edit %j', async (obj, message) => {
    const before = await stored(`${T}.a`);
    expect((await edit(`${T}.a`, obj)).error).toMatch(message);
    expect(await stored(`${T}.a`)).toEqual(before);
  });
});

describe('delete_object', () => {
  it('deletes objects with their values and memberships, also side by side', async () => {
    const ids = Array.from({ length: 60 }, (_, index) => `${T}.doomed.s${index}`);
    for (const id of ids) await home.ai.data('create_state', { id, def: 1 });
    await edit('enum.rooms.attic', object('enum.rooms.attic', 'enum', { members: [...ids, `${T}.a`] }));
    await Promise.all(ids.map((id) => home.ai.data('delete_object', { id })));
    expect(await home.db.getObjects(`${T}.doomed`)).toEqual([]);
    expect(await home.db.getState(ids[0]!)).toBeNull();
    expect((await stored('enum.rooms.attic')).common.members).toEqual([`${T}.a`]);
    expect((await home.ai.failure('delete_object', { id: ids[0] })).code).toBe('not_found');
  });

  it('deletes a branch only when told to, and not its namesakes', async () => {
    await edit(`${T}.tree`, object(`${T}.tree`, 'folder'));
    for (const name of ['tree.x', 'tree.y.z', 'treetop']) await home.ai.data('create_state', { id: `${T}.${name}` });
    expect(await home.ai.data('delete_object', { id: `${T}.tree` })).toMatchObject({ count: 1, remaining: 2 });
    expect(await home.ai.data('delete_object', { id: `${T}.tree`, recursive: true })).toMatchObject({ count: 2 });
    expect((await home.db.getObjects(`${T}.tree`)).map(({ _id }) => _id)).toEqual([`${T}.treetop`]);
  });

  it("leaves an alias's target and its value alone", async () => {
    await home.ai.data('delete_object', { id: 'alias.0.Weinkeller.SET' });
    expect(await stored('alias.0.Weinkeller.SET')).toBeNull();
    expect(await home.value('mqtt.0.probe.target')).toBe(120);
  });
});

describe('protected ids', () => {
  it.each([
    'system.adapter.mcp.0',
    'system.adapter.mcp.7',
    'mcp.0.info.connection',
    'system.user.admin',
    'system.user.newcomer',
    'system.group.administrator',
    'system.certificates',
    'system.config',
  ])('never writes or deletes %s', async (id) => {
    const before = await stored(id);
    expect((await edit(id, { type: before?.type ?? 'folder', native: { edited: true } })).code).toBe('protected');
    expect((await home.ai.failure('delete_object', { id })).code).toBe(before ? 'protected' : 'not_found');
    expect(await stored(id)).toEqual(before);
  });

  it("never writes this adapter's states, directly or through an alias or a scene", async () => {
    const id = 'system.adapter.mcp.0.alive';
    await home.db.setObject('alias.0.t.own', stateObject('alias.0.t.own', { type: 'boolean', alias: { id } }));
    await expect.poll(() => idsFound('alias.0.t.own')).toContain('alias.0.t.own');
    const refusals = [
      await home.ai.call('set_state', { id, value: false }),
      await home.ai.call('set_state', { id: 'alias.0.t.own', value: false }),
      await home.ai.call('create_scene', { name: 'Off', members: [{ id, value: false }] }),
      await edit('alias.0.t.other', stateObject('alias.0.t.other', { alias: { id } })),
    ];
    expect(refusals.map(({ code }) => code)).toEqual(Array(4).fill('protected'));
  });

  it.each([
    ['system.adapter', true],
    ['system', true],
    ['system.host.demo', false],
    ['system.adapter.camera', false],
    [CAMERA, false],
    ['system.adapter.scenes.0', true],
    ['0_userdata.0', true],
  ])('never deletes %s, nor anything below it', async (id, recursive) => {
    const ids = async () => (await home.db.getObjects(id)).map(({ _id }) => _id);
    const before = await ids();
    expect((await home.ai.failure('delete_object', { id, recursive })).code).toBe('protected');
    expect(await ids()).toEqual(before);
  });
});

describe('allowScripts', () => {
  const aliasWith = (id: string, read: string) => stateObject(id, { alias: { id: `${T}.a`, read } });
  const code: [string, object][] = [
    ['script.js.common.New', object('script.js.common.New', 'script', { source: 'log(1)' })],
    [SCRIPT, { common: { source: 'log(2)' } }],
    ['alias.0.t.code', aliasWith('alias.0.t.code', 'JSON.parse(val).x')],
    [CAMERA, { common: { nodeProcessParams: ['--no-warnings'] } }],
  ];

  it.each(code)('is needed to write %s', async (id, obj) => {
    const before = await stored(id);
    expect(await edit(id, obj)).toMatchObject({ code: 'forbidden', error: expect.stringMatching(/allowScripts/) });
    expect(await stored(id)).toEqual(before);
  });

  it('is not needed for arithmetic, or to switch a script off', async () => {
    expect((await edit('alias.0.t.sum', aliasWith('alias.0.t.sum', 'Math.round(val * 1.8) + 32'))).ok).toBe(true);
    expect((await edit(SCRIPT, { common: { enabled: false } })).ok).toBe(true);
  });

  it('lets code be written when it is on', async () => {
    const to = await home.iobroker.addInstance('mcp', { allowObjectChange: true, allowScripts: true });
    const ai = await home.connect({ to });
    for (const [id, obj] of code) {
      await ai.data('set_object', { id, obj });
      expect(await stored(id)).toMatchObject(obj);
    }
  });
});

describe('create_scene', () => {
  const id = 'scene.0.Gute_Nacht';
  const save = (members: object[], rest?: object) =>
    home.ai.call('create_scene', { name: 'Gute Nacht', members, ...rest });
  const run = (value: boolean) => home.ai.data('set_state', { id, value });

  beforeAll(() => home.ai.data('set_state', { id: `${T}.a`, value: 0 }));

  it('makes a scene that the scenes adapter runs right away, and saving does not run it', async () => {
    const members = [
      { id: `${T}.a`, value: '17,5' },
      { id: `${T}.b`, value: 'an' },
    ];
    expect((await save(members)).data).toEqual({ id, members: 2, replaced: false, ready: true });
    expect(await home.value(`${T}.a`)).toBe(0);
    await run(true);
    await expect.poll(() => home.db.getState(`${T}.a`)).toMatchObject({ val: 17.5, from: 'system.adapter.scenes.0' });
    await expect.poll(() => home.value(`${T}.b`)).toBe(true);
  });

  it('replaces the members of a scene that has just run', async () => {
    for (const value of [1, 2, 3]) {
      expect((await save([{ id: `${T}.a`, value }])).data).toMatchObject({ members: 1, replaced: true, ready: true });
      await run(true);
      await expect.poll(() => home.value(`${T}.a`)).toBe(value);
    }
    expect((await stored(id)).native.members).toHaveLength(1);
  });

  it('leaves a member alone when the scene is switched off', async () => {
    const members = [...(await stored(id)).native.members, { id: `${T}.b`, setIfTrue: true, setIfFalse: false }];
    await edit(id, { native: { members, onFalse: { enabled: true } } });
    await expect.poll(() => run(false).then(() => home.value(`${T}.b`)), { interval: 300 }).toBe(false);
    expect(await home.value(`${T}.a`)).toBe(3);
  });

  it('saves nothing if a member or the instance is wrong', async () => {
    const before = await stored(id);
    expect((await save([{ id: `${T}.b`, value: 'maybe' }])).code).toBe('invalid_value');
    expect((await save([{ id: `${T}.nothing`, value: 1 }])).code).toBe('not_found');
    expect((await save([{ id: 'camera.0.accessToken', value: null }])).code).toBe('invalid_argument');
    expect((await save([{ id: `${T}.a`, value: 1 }], { instance: 'scene.4' })).code).toBe('unavailable');
    expect(await stored(id)).toEqual(before);
  });

  it('says so when the scenes adapter is stopped', async () => {
    await home.iobroker.instance('scenes.0').stop();
    const { data } = await save([{ id: `${T}.a`, value: 1 }], { instance: 'scenes.0' });
    expect(data).toMatchObject({ ready: false, note: expect.stringMatching(/not running/) });
  });
});
