import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { stateObject, useHome } from './support/home.js';

const P = '0_userdata.0.p';
const NOTE = '0_userdata.0.Haus.Notiz';
const LAMP = 'hue.0.Stehlampe';
const MIRROR = 'shelly.0.SHDM-2#3F77A9#1.lights';

const home = useHome({
  adapters: ['scenes'],
  objects: [
    { _id: P, type: 'channel', common: { name: 'p' }, native: { password: 'hunter2-secret' } } as ioBroker.Object,
    ...['a', 'b', 'c'].map((key) => stateObject(`${P}.${key}`)),
    stateObject('0_userdata.0.api_token', { type: 'string' }),
  ],
  states: { [`${P}.a`]: { val: 1, ack: true }, [`${P}.b`]: { val: 2, ack: false } },
});
const lastAction = async () => (await home.ai.data('list_actions', { limit: 1 })).actions[0];
const storeFolder = () => join(home.iobroker.dataFolder, 'mcp.0');

describe('the journal', () => {
  it('records a change with who, before and after, under the id that the call returned', async () => {
    const { action_id } = await home.ai.call('set_state', { id: NOTE, value: 'neu' });
    expect(await lastAction()).toMatchObject({
      id: action_id,
      user: 'system.user.admin',
      client: 'no sign-in',
      tool: 'set_state',
      target: NOTE,
      outcome: 'done',
      changes: [{ target: NOTE, before: 'Mülltonne rausstellen', after: 'neu' }],
    });
  });

  it('records a refusal, but no dry run', async () => {
    await home.ai.failure('set_state', { id: `${P}.a`, value: 'warm' });
    await home.ai.data('set_state', { id: `${P}.a`, value: 5, dry_run: true });
    expect(await lastAction()).toMatchObject({
      target: `${P}.a`,
      outcome: 'refused',
      error: expect.stringMatching(/invalid_value/),
    });
  });

  it('holds no secret, shown or stored, and undo still restores it', async () => {
    await home.ai.data('set_state', { id: '0_userdata.0.api_token', value: 'sk-live-12345' });
    await home.ai.data('set_object', { id: P, obj: { native: { password: 'brand-new-secret' } } });
    const stored = readdirSync(storeFolder()).map((name) => readFileSync(join(storeFolder(), name), 'latin1'));
    expect([await home.ai.text('list_actions'), ...stored].join()).not.toMatch(/sk-live|hunter2|brand-new/);
    await home.ai.data('undo');
    expect((await home.db.getObject(P))?.native).toEqual({ password: 'hunter2-secret' });
  });

  it('refuses a change that it cannot record', async () => {
    const database = new DatabaseSync(join(storeFolder(), 'store.sqlite'));
    database.exec(
      "CREATE TRIGGER full BEFORE INSERT ON documents BEGIN SELECT RAISE(FAIL, 'database or disk is full'); END",
    );
    const writes = await home.writesDuring(async () => {
      expect((await home.ai.failure('set_state', { id: NOTE, value: 'lost' })).error).toMatch(
        /disk is full.*Nothing was written/,
      );
      expect((await home.ai.data('get_states', { ids: [NOTE] })).states).toHaveLength(1);
      expect((await fetch(`${home.mcp.url}/health/ready`)).status).toBe(503);
    });
    database.exec('DROP TRIGGER full');
    database.close();
    expect(writes).toEqual({});
  });
});

describe('undo', () => {
  it('switches a group back, by commands', async () => {
    await home.ai.data('control_device', { target: 'Spiegellicht', set: { brightness: 20 } });
    const writes = await home.writesDuring(() => home.ai.data('undo'));
    expect(Object.entries(writes)).toEqual([
      [`${MIRROR}.brightness`, 60],
      [`${MIRROR}.Switch`, false],
    ]);
    await expect
      .poll(async () => (await home.ai.data('get_changes', { ids: [`${MIRROR}.Switch`] })).changes)
      .toContainEqual(expect.objectContaining({ value: false, ack: false }));
  });

  it("restores a scene's members", async () => {
    await home.ai.data('run_scene', { scene: 'Fernsehabend' });
    await home.ai.data('undo');
    expect([await home.value(`${LAMP}.level`), await home.value('hm-rpc.0.000A1B00000001.2.LEVEL')]).toEqual([70, 40]);
  });

  it('needs force where something has changed since, and works once', async () => {
    const { action_id } = await home.ai.call('set_state', { id: `${P}.a`, value: 10 });
    await home.db.setState(`${P}.a`, { val: 11 });
    expect(await home.ai.failure('undo')).toMatchObject({ code: 'conflict', conflicts: [`${P}.a`] });
    const both = await Promise.all([1, 2].map(() => home.ai.call('undo', { action_id, force: true })));
    expect(both.map(({ ok }) => ok).sort()).toEqual([false, true]);
    expect(await home.db.getState(`${P}.a`)).toMatchObject({ val: 1, ack: true });
  });

  it('says that a button press cannot be undone', async () => {
    await home.ai.data('control_device', { target: 'Rollladen Terrasse', set: { stop: true } });
    expect(await home.ai.failure('undo')).toMatchObject({
      code: 'irreversible',
      error: expect.stringMatching(/button press/),
    });
  });

  it('brings back a deleted device with its values and rooms, without commanding it', async () => {
    const id = 'shelly.0.SHSW-1#058A41#1';
    const kitchen = (await home.db.getObject('enum.rooms.ground.kitchen'))!.common;
    await home.ai.data('delete_object', { id, recursive: true });
    await home.ai.data('undo');
    expect(await home.db.getState(`${id}.Relay0.Switch`)).toMatchObject({ val: true, ack: true });
    expect((await home.db.getObject('enum.rooms.ground.kitchen'))!.common).toEqual(kitchen);
    expect((await home.ai.data('find_devices', { query: 'Küchenlicht' })).devices).toMatchObject([
      { id, room: 'Küche' },
    ]);
  });

  it('restores the installation exactly after any sequence of changes', async () => {
    const id = fc.constantFrom('a', 'b', 'c', 'd', 'sub.e').map((key) => `${P}.${key}`);
    const path = fc
      .constantFrom('u', 'u/one.txt', 'u/two.bin', 'u/deep', 'u/deep/er/three.txt')
      .map((name) => `0_userdata.0/${name}`);
    const room = fc.constantFrom('Küche', 'Garage', 'Neuer Raum');
    const call = (tool: string, args: Record<string, fc.Arbitrary<unknown>>) =>
      fc.record(args).map((values) => [tool, { ...values }] as const);
    const yes = fc.constant(true);
    const change = fc.oneof(
      call('set_state', {
        id,
        value: fc.nat(9),
        options: fc.record({ ack: fc.boolean() }).map((options) => ({ ...options })),
      }),
      call('set_states', { states: fc.array(fc.record({ id, value: fc.nat(9) }), { minLength: 1, maxLength: 3 }) }),
      call('create_state', { id, type: fc.constant('number'), def: fc.option(fc.nat(9)) }),
      call('set_object', {
        id,
        obj: fc.constantFrom(
          { common: { unit: 'W' } },
          { common: { smartName: 'x', role: null } },
          { common: { custom: { 'scenes.0': { enabled: true } } } },
        ),
      }),
      call('delete_object', { id: fc.oneof(id, fc.constant(P)), recursive: fc.boolean() }),
      call('organize_objects', { targets: id, add_rooms: room, create: yes }),
      call('organize_objects', { targets: id, remove_rooms: room, name: fc.constant('renamed') }),
      call('write_file', { path, content: fc.string() }),
      call('mkdir', { path }),
      call('rename_file', { path, new_path: path }),
      call('delete_file', { path, recursive: yes }),
    );
    const filesBelow = async (folder: string): Promise<unknown> =>
      Promise.all(
        (await home.ai.data('list_files', { path: folder })).files
          .sort((a: any, b: any) => a.file.localeCompare(b.file))
          .map(async ({ file, isDir }: any) => [
            file,
            isDir
              ? await filesBelow(`${folder}/${file}`)
              : (await home.ai.data('read_file', { path: `${folder}/${file}` })).content,
          ]),
      );
    const snapshot = async () => {
      const objects = [...(await home.db.getObjects(P)), ...(await home.db.getObjects('enum.'))].map(
        ({ _id, type, common, native, acl }) => ({ _id, type, common, native, acl }),
      );
      const states = await home.db.getStates(['a', 'b', 'c', 'd', 'sub.e'].map((key) => `${P}.${key}`));
      return {
        objects,
        values: Object.values(states).map((state) => state && [state.val, state.ack]),
        files: await filesBelow('0_userdata.0'),
      };
    };

    await home.ai.data('write_file', { path: '0_userdata.0/u/one.txt', content: 'first' });
    await home.ai.data('organize_objects', { targets: [`${P}.a`, `${P}.b`], add_rooms: 'Küche' });
    const before = await snapshot();
    let undone = 0;
    const property = fc.asyncProperty(fc.array(change, { minLength: 3, maxLength: 10 }), async (calls) => {
      const done = [];
      for (const [tool, args] of calls) done.push(await home.ai.call(tool, args));
      for (const { action_id } of done.filter(({ ok, action_id }) => ok && action_id).reverse()) {
        await home.ai.data('undo', { action_id });
        undone++;
      }
      expect(await snapshot()).toEqual(before);
    });
    await fc.assert(property, { numRuns: 30, endOnFailure: true });
    expect(undone).toBeGreaterThan(60);
  });
});

describe('stopping an assistant', () => {
  it('stops all changes at once with control.readOnly', async () => {
    await home.db.setState('mcp.0.control.readOnly', { val: true });
    await expect.poll(() => home.db.getState('mcp.0.control.readOnly')).toMatchObject({ ack: true });
    expect((await home.ai.failure('set_state', { id: NOTE, value: 'x' })).error).toMatch(/control.readOnly/);
    expect((await home.ai.failure('mkdir', { path: '0_userdata.0/x' })).code).toBe('read_only');
    await home.db.setState('mcp.0.control.readOnly', { val: false });
    await expect.poll(async () => (await home.ai.call('set_state', { id: NOTE, value: 'x' })).ok).toBe(true);
  });

  it('limits the changing calls of a minute, and drops undo data before any record', async () => {
    await home.mcp.restart({ maxWritesPerMinute: 30, journalMegabytes: 1 });
    const ai = await home.connect();
    const write = (index: number) => ai.call('set_state', { id: NOTE, value: String(index).repeat(25_000) });
    for (let index = 10; index < 40; index++) expect((await write(index)).ok).toBe(true);
    expect((await write(99)).code).toBe('rate_limited');
    const kept = async () =>
      (await ai.pages('list_actions', { query: NOTE, outcome: 'done', limit: 30 }))
        .flatMap(({ actions }) => actions)
        .slice(0, 30);
    await expect.poll(async () => (await kept()).filter(({ undoable }) => undoable).length).toBeLessThan(12);
    const records = await kept();
    expect([records.length, records[0].undoable, records[29].changes[0].after.slice(0, 4)]).toEqual([30, true, '1010']);
    expect(
      (await home.connect().then((other) => other.pages('list_actions', { query: 'api_token' }))).flatMap(
        ({ actions }) => actions,
      ),
    ).toHaveLength(1);
  });
});
