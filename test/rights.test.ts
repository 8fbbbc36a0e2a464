import { beforeAll, describe, expect, it } from 'vitest';
import type { Instance } from '../src/demo/scratch/instance.js';
import { type Assistant, ERAS } from './support/clients.js';
import { stateObject, useHome } from './support/home.js';

const R = '0_userdata.0.r';
const STORAGE = '0_userdata.0';
const GUESTS = 'system.group.guests';
const ALL = { list: true, read: true, write: true, create: true, delete: true };
const GRANTED = { object: ALL, state: ALL, file: ALL };

const acl = (object: number, state = object, ownerGroup = 'system.group.administrator') => ({
  acl: { owner: 'system.user.admin', ownerGroup, object, state },
});
const home = useHome({
  compact: false,
  adapters: ['scenes'],
  objects: [
    stateObject(`${R}.shared`, {}, acl(0x666)),
    stateObject(`${R}.ofGroup`, {}, acl(0x660, 0x660, GUESTS)),
    stateObject(`${R}.readOnly`, {}, acl(0x644)),
    stateObject(`${R}.valueHidden`, {}, acl(0x644, 0x600)),
    stateObject(`${R}.vault`, { name: 'Tresor' }, acl(0x600)),
    stateObject(`${R}.revoked`, {}, acl(0x666)),
    stateObject('alias.0.r.toHidden', { alias: { id: `${R}.vault` } }, acl(0x666)),
    stateObject('alias.0.r.toReadOnly', { alias: { id: `${R}.readOnly` } }, acl(0x666)),
    { _id: 'enum.rooms.shed', type: 'enum', common: { members: [`${R}.shared`, `${R}.vault`] }, ...acl(0x666) },
    { _id: 'enum.rooms.bunker', type: 'enum', common: { name: 'Bunker', members: [`${R}.shared`] }, ...acl(0x600) },
    { _id: 'system.adapter.alarm', type: 'adapter', common: { name: 'alarm' }, ...acl(0x600) },
    { _id: 'system.adapter.alarm.0', type: 'instance', common: { name: 'alarm', mode: 'none' }, ...acl(0x600) },
  ].map((object): any => ({ native: {}, ...object })),
  states: Object.fromEntries(['vault', 'valueHidden', 'readOnly'].map((name) => [`${R}.${name}`, { val: 4711 }])),
});

let instance: Instance;
let guest: Assistant;

async function change(id: string, edit: (object: any) => unknown) {
  const object: any = await home.db.getObject(id);
  edit(object);
  await home.db.setObject(id, object);
}

/** Resolves once the server has seen the new rights: object changes reach it in order. */
async function grant(rights: object) {
  await change(GUESTS, ({ common }) => (common.acl = { users: {}, other: {}, ...GRANTED, ...rights }));
  await seen();
}

async function seen() {
  const unit = crypto.randomUUID();
  await change(`${R}.shared`, ({ common }) => (common.unit = unit));
  const read = () => guest.text('get_states', { ids: [`${R}.shared`] });
  await home.iobroker.waitFor('the change to arrive', async () => (await read()).includes(unit));
}

async function setDefaultFileMode(file: number) {
  await change('system.config', ({ common }) => (common.defaultNewAcl.file = file));
  await seen();
}

const codeOf = async (tool: string, args?: Record<string, unknown>) => (await guest.failure(tool, args)).code;

beforeAll(async () => {
  await home.iobroker.addGroup('guests', GRANTED);
  await home.iobroker.addUser('Guest', 'unused', ['guests']);
  instance = await home.iobroker.addInstance('mcp', { defaultUser: 'Guest', allowObjectChange: true });
  guest = await home.connect({ to: instance });
});

describe('states', () => {
  it('are read by id, wildcard and alias only where the ACL allows', async () => {
    const { states } = await guest.data('get_states', { ids: [`${R}.*`, 'alias.0.r.*'] });
    expect(states.map(({ id }: any) => id)).toEqual([
      ...['ofGroup', 'readOnly', 'revoked', 'shared'].map((name) => `${R}.${name}`),
      'alias.0.r.toReadOnly',
    ]);
    expect(await codeOf('get_states', { ids: [`${R}.vault`] })).toBe('not_found');
    expect(await codeOf('get_states', { ids: [`${R}.valueHidden`] })).toBe('forbidden');
    expect(await codeOf('get_states', { ids: ['alias.0.r.toHidden'] })).toBe('forbidden');
    expect((await home.ai.data('get_states', { ids: [`${R}.vault`] })).states[0].value).toBe(4711);
  });

  it('have no history for a user who may not read them', async () => {
    expect(await codeOf('history_query', { id: `${R}.vault` })).toBe('not_found');
    expect(await codeOf('history_query', { id: `${R}.valueHidden` })).toBe('forbidden');
    expect(await codeOf('history_query', { id: 'alias.0.r.toHidden' })).toBe('forbidden');
  });

  it("are written in the user's name", async () => {
    for (const id of [`${R}.shared`, `${R}.ofGroup`]) {
      await guest.data('set_state', { id, value: 1 });
      expect(await home.db.getState(id)).toMatchObject({ val: 1, user: 'system.user.guest' });
    }
  });

  it.each([`${R}.readOnly`, `${R}.vault`, 'alias.0.r.toReadOnly', 'alias.0.r.toHidden'])(
    'are not written at %s, by any tool',
    async (id) => {
      const states = [`${R}.shared`, id].map((member) => ({ id: member, value: 2 }));
      const code = id.endsWith('vault') ? 'not_found' : 'forbidden';
      const writes = await home.writesDuring(async () => {
        expect(await codeOf('set_state', { id, value: 2 })).toBe(code);
        expect(await codeOf('set_states', { states })).toBe(code);
        expect(await codeOf('create_scene', { name: 'Detour', members: states })).toBe(code);
      });
      expect(writes).toEqual({});
      expect(await home.db.getObject('scene.0.Detour')).toBeNull();
    },
  );
});

describe('what is hidden', () => {
  it.each<[string, Record<string, unknown>, RegExp]>([
    ['search_objects', { query: 'tresor' }, /vault/],
    ['search_objects', { query: `${R}.shared`, room: 'Bunker' }, /"ok":true/],
    ['search_objects', { query: 'shared' }, /Bunker/],
    ['search_objects', { query: '', type: 'user' }, /system\.user/],
    ['get_object', { id: `${R}.vault` }, /Tresor/],
    ['get_object', { id: `${R}.vaults` }, /vault"/],
    ['get_object', { id: 'enum.rooms.shed' }, /vault/],
    ['get_states', { ids: [`${R}.vaults`] }, /vault"/],
    ['list_rooms', {}, /vault|bunker/],
    ['list_instances', {}, /alarm/],
    ['list_adapters', {}, /alarm/],
  ])('shows in %s %j to the administrator alone', async (tool, args, trace) => {
    expect(await home.ai.text(tool, args)).toMatch(trace);
    expect(await guest.text(tool, args)).not.toMatch(trace);
  });

  it('stays in a room that the user edits', async () => {
    await guest.data('set_object', { id: 'enum.rooms.shed', obj: { common: { members: [`${R}.ofGroup`] } } });
    const { common }: any = await home.db.getObject('enum.rooms.shed');
    expect(common.members).toEqual([`${R}.ofGroup`, `${R}.vault`]);
  });
});

describe('objects', () => {
  it.each<[string, Record<string, unknown>]>([
    ['set_object', { id: `${R}.readOnly`, obj: { common: { name: 'Mine' } } }],
    ['set_object', { id: `${R}.vault`, obj: { type: 'state', common: { name: 'Mine' } } }],
    ['set_object', { id: `${R}.shared`, obj: { acl: { owner: 'system.user.guest' } } }],
    ['set_object', { id: 'alias.0.r.toHidden', obj: { common: { alias: { id: `${R}.valueHidden` } } } }],
    ['create_state', { id: `${R}.vault` }],
    ['delete_object', { id: `${R}.readOnly` }],
    ['delete_object', { id: R, recursive: true }],
  ])('are unchanged after %s %j', async (tool, args) => {
    const all = async () => [await home.db.getObjects(R), await home.db.getObjects('alias.0.r')];
    const before = await all();
    expect(await codeOf(tool, args)).toBe('forbidden');
    expect(await all()).toEqual(before);
  });

  it('belong to the user who creates them', async () => {
    const id = '0_userdata.0.own';
    await guest.data('create_state', { id, type: 'number', def: 1 });
    expect((await home.db.getObject(id))?.acl?.owner).toBe('system.user.guest');
    expect(await guest.data('set_state', { id, value: 2 })).toMatchObject({ previous: 1 });
    await guest.data('delete_object', { id });
  });
});

describe('files', () => {
  const at = (name: string) => `${STORAGE}/r/${name}`;

  beforeAll(async () => {
    await setDefaultFileMode(0x600);
    await home.ai.data('write_file', { path: at('private.txt'), content: 'private' });
    await setDefaultFileMode(0x664);
    await home.ai.data('write_file', { path: at('public.txt'), content: 'public' });
  });

  it('are listed and read only where the ACL allows', async () => {
    expect((await guest.data('list_files', { path: at('') })).files).toMatchObject([{ file: 'public.txt' }]);
    expect((await guest.data('read_file', { path: at('public.txt') })).content).toBe('public');
    expect(await codeOf('read_file', { path: at('private.txt') })).toBe('forbidden');
    expect((await guest.data('file_exists', { path: at('private.txt') })).exists).toBe(false);
  });

  it('of others are not replaced, moved or deleted', async () => {
    expect(await codeOf('write_file', { path: at('public.txt'), content: 'mine' })).toBe('forbidden');
    expect(await codeOf('rename_file', { path: at('public.txt'), new_path: at('mine.txt') })).toBe('forbidden');
    expect(await codeOf('rename_file', { path: at(''), new_path: `${STORAGE}/mine` })).toBe('forbidden');
    expect(await codeOf('delete_file', { path: at(''), recursive: true })).toBe('forbidden');
    expect(String(await home.db.readFile(STORAGE, 'r/public.txt'))).toBe('public');
  });

  it('keep their ACL when they move', async () => {
    await home.ai.data('rename_file', { path: at('private.txt'), new_path: at('still-private.txt') });
    expect(await codeOf('read_file', { path: at('still-private.txt') })).toBe('forbidden');
  });

  it("are not created unless ioBroker's default ACL lets the user write them", async () => {
    expect(await codeOf('write_file', { path: at('new.txt'), content: 'mine' })).toBe('forbidden');
    expect(await codeOf('mkdir', { path: at('new') })).toBe('forbidden');
  });

  it('are created, replaced, moved and deleted where it does', async () => {
    await setDefaultFileMode(0x666);
    for (const content of ['first', 'second']) await guest.data('write_file', { path: at('own.txt'), content });
    await guest.data('rename_file', { path: at('own.txt'), new_path: at('moved.txt') });
    await guest.data('delete_file', { path: at('moved.txt') });
    expect((await home.ai.data('list_files', { path: at('') })).total).toBe(2);
  });
});

describe.each(ERAS)('resources (%s)', (era) => {
  it.each([
    `iobstate://${R}.vault`,
    `iobstate://${R}.valueHidden`,
    'iobstate://alias.0.r.toHidden',
    `iobobject://${R}.vault`,
    'iobobject://system.user.admin',
    'ioblog://all',
  ])('neither reads nor subscribes %s', async (uri) => {
    const ai = await home.connect({ to: instance, era });
    await expect(ai.read(uri)).rejects.toThrow(/may not|There is no/);
    await expect(ai.subscribe(uri)).rejects.toThrow(/may not|There is no|not honoured/);
    expect(await home.ai.read(uri)).toBeTruthy();
  });

  it('fall silent once the right is taken away', async () => {
    const ai = await home.connect({ to: instance, era });
    const [state, object, fence] = [`iobstate://${R}.revoked`, `iobobject://${R}.revoked`, `iobstate://${R}.ofGroup`];
    await change(`${R}.revoked`, (revoked) => Object.assign(revoked, acl(0x666)));
    await seen();
    for (const uri of [state, object, fence]) await ai.subscribe(uri);
    await change(`${R}.revoked`, (revoked) => Object.assign(revoked, acl(0x600)));
    await seen();
    for (const name of ['revoked', 'ofGroup']) await home.db.setState(`${R}.${name}`, { val: 3 });
    await expect.poll(() => ai.updates).toEqual([fence]);
  });
});

describe('group rights', () => {
  const without = (area: string, operation: string) => ({ [area]: { ...ALL, [operation]: false } });

  it.each<[string, string, Record<string, unknown>]>([
    ['state.list', 'get_states', { ids: [`${R}.*`] }],
    ['state.write', 'set_state', { id: `${R}.ofGroup`, value: 5 }],
    ['state.write', 'write_log', { message: 'hello' }],
    ['object.list', 'search_objects', { query: 'shared' }],
    ['object.list', 'list_rooms', {}],
    ['object.list', 'list_functions', {}],
    ['object.list', 'list_instances', {}],
    ['object.list', 'list_adapters', {}],
    ['object.list', 'list_hosts', {}],
    ['object.read', 'get_object', { id: `${R}.shared` }],
    ['object.read', 'system_info', {}],
    ['object.write', 'set_object', { id: `${R}.ofGroup`, obj: { native: { a: 1 } } }],
    ['object.create', 'create_state', { id: '0_userdata.0.another' }],
    ['object.delete', 'delete_object', { id: '0_userdata.0.another' }],
    ['file.list', 'list_files', { path: STORAGE }],
    ['file.read', 'read_file', { path: `${STORAGE}/r/public.txt` }],
    ['file.create', 'mkdir', { path: `${STORAGE}/folder` }],
    ['file.write', 'write_file', { path: `${STORAGE}/folder/a.txt`, content: 'a' }],
    ['file.delete', 'delete_file', { path: `${STORAGE}/folder/a.txt` }],
    ['other.execute', 'get_logs', {}],
    ['other.http', 'ping_host', { host: '127.0.0.1', count: 1 }],
  ])('%s decides on %s, without a restart', async (right, tool, args) => {
    const [area, operation] = right.split('.') as [string, string];
    await grant(without(area, operation));
    expect(await codeOf(tool, args)).toBe('forbidden');
    await grant({ [area]: { ...ALL, [operation]: true } });
    await guest.data(tool, args);
  });

  it('of a group that the user joins count for reads at once, and for writes after a restart', async () => {
    const id = '0_userdata.0.staffOnly';
    await home.db.setObject(id, stateObject(id, {}, acl(0x660)));
    await change('system.group.administrator', ({ common }) => common.members.push('system.user.guest'));
    await seen();
    await guest.data('get_states', { ids: [id] });
    expect((await guest.failure('set_state', { id, value: 1 })).hint).toMatch(/restart/);
    await instance.restart();
    guest = await home.connect({ to: instance });
    expect(await home.writesDuring(() => guest.data('set_state', { id, value: 1 }))).toEqual({ [id]: 1 });
  });

  it('end when the user is disabled', async () => {
    await change('system.user.guest', ({ common }) => (common.enabled = false));
    await expect.poll(() => guest.call('get_states', { ids: [`${R}.shared`] })).toMatchObject({ ok: false });
    expect(await home.writesDuring(() => guest.failure('set_state', { id: `${R}.shared`, value: 9 }))).toEqual({});
  });
});
