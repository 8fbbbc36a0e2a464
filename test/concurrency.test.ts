import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { beforeAll, describe, expect, it } from 'vitest';
import { ERAS } from './support/clients.js';
import { CookieJar } from './support/cookie-jar.js';
import { stateObject, useHome } from './support/home.js';
import { newSession, post, rpc } from './support/http.js';

const P = '0_userdata.0.side';
const KEYS = ['a', 'b', 'c', 'd'];
const LOCK = 'hm-rpc.0.OEQ0500001.1.STATE';
const SLOW = 'slow.0.blind';
const unlock = { target: 'Haustür', set: { locked: false } };

const home = useHome({
  objects: [
    ...KEYS.map((key) => stateObject(`${P}.${key}`)),
    { _id: SLOW, type: 'device', common: { name: 'Trägerollo' }, native: {} } as ioBroker.Object,
    stateObject(`${SLOW}.target`, { role: 'level.blind', min: 0, max: 100, unit: '%' }),
    stateObject(`${SLOW}.actual`, { role: 'value.blind', min: 0, max: 100, unit: '%', write: false }),
  ],
  states: {
    ...Object.fromEntries(KEYS.map((key) => [`${P}.${key}`, { val: 0, ack: true }])),
    [`${SLOW}.actual`]: { val: 50, ack: true },
  },
});

const together = (calls: [string, Record<string, unknown>][]) =>
  Promise.all(calls.map(([tool, args]) => home.ai.call(tool, args)));
const actions = async (filter: object = {}) => (await home.ai.data('list_actions', { ...filter })).actions;
const fileNames = async (path: string) =>
  (await home.ai.data('list_files', { path })).files.map(({ file }: any) => file).sort();

async function answer(url: string, answer: string) {
  const jar = new CookieJar();
  const page = await jar.submit(await jar.visit(url), { username: 'owner', password: 'Secret123' });
  await jar.submit(page, { answer });
}

beforeAll(async () => {
  await home.iobroker.addUser('owner', 'Secret123', ['administrator']);
});

describe('calls that arrive together', () => {
  it('all reach one room, also where they create it', async () => {
    for (const room of ['Garage', 'Werkstatt']) {
      const results = await together(
        KEYS.map((key) => ['organize_objects', { targets: [`${P}.${key}`], add_rooms: [room], create: true }]),
      );
      const { common } = (await home.db.getObject(results[0].data.groups[0].id))!;
      expect(common.members).toEqual(expect.arrayContaining(KEYS.map((key) => `${P}.${key}`)));
    }
  });

  it('keep each name of one object', async () => {
    await together(
      ['en', 'fr', 'it'].map((language) => ['organize_objects', { targets: [`${P}.a`], name: language, language }]),
    );
    expect((await home.db.getObject(`${P}.a`))!.common.name).toEqual({ de: 'a', en: 'en', fr: 'fr', it: 'it' });
  });

  it('move one file once, and two files never to one place', async () => {
    const at = (name: string) => `0_userdata.0/side/${name}`;
    await together(['one', 'two'].map((name) => ['write_file', { path: at(name), content: name }]));
    const merged = await together(
      ['one', 'two'].map((name) => ['rename_file', { path: at(name), new_path: at('both') }]),
    );
    expect(merged.map(({ code }) => code).sort()).toEqual(['already_exists', undefined]);
    const split = await together(['x', 'y'].map((name) => ['rename_file', { path: at('both'), new_path: at(name) }]));
    expect(split.map(({ code }) => code).sort()).toEqual(['not_found', undefined]);
    expect(await fileNames(at(''))).toHaveLength(2);
  });

  it.each([
    ['a variable', 'Wunschtemperatur', 'level', '0_userdata.0.Haus.Wunschtemperatur'],
    ['a thermostat', 'hm-rpc.0.JEQ0600001', 'temperature', 'hm-rpc.0.JEQ0600001.2.SETPOINT'],
  ])('add up their steps on %s', async (_, target, field, id) => {
    const before = Number(await home.value(id));
    await together([1, 2, 3].map(() => ['control_device', { target, set: { [field]: '+1' } }]));
    await expect.poll(() => home.value(id)).toBe(before + 3);
  });

  it('add up their steps on a device that has yet to answer', async () => {
    await together([1, 2].map(() => ['control_device', { target: 'Trägerollo', set: { position: '+10' } }]));
    expect(await home.value(`${SLOW}.target`)).toBe(70);
    expect((await actions())[0]).toMatchObject({
      outcome: 'unconfirmed',
      changes: [{ name: 'Trägerollo', status: 'unconfirmed' }],
    });
  });

  it('do not wait for each other as timers on one device', async () => {
    const later = { target: 'Stehlampe', delay_seconds: 1 };
    await together([
      ['control_device', { ...later, set: { brightness: '-10' } }],
      ['control_device', { ...later, set: { color: 'rot' }, for: '1h' }],
    ]);
    await expect
      .poll(async () =>
        (await actions({ query: 'timer' }))
          .filter(({ tool }: any) => tool.endsWith('(timer)'))
          .map(({ outcome }: any) => outcome),
      )
      .toEqual(['done', 'done']);
  });

  it('each undo one action', async () => {
    for (const value of [1, 2, 3]) await home.ai.data('set_state', { id: `${P}.b`, value });
    const undone = await together([1, 2].map(() => ['undo', {}]));
    expect(undone.map(({ data }) => data.what).sort()).toEqual([['b: 1 → 2'], ['b: 2 → 3']]);
    expect(await home.value(`${P}.b`)).toBe(1);
  });

  it('never let an undo overwrite a write beside it', async () => {
    for (let round = 1; round <= 10; round++) {
      const { action_id } = await home.ai.call('set_state', { id: `${P}.c`, value: -round });
      const calls: [string, Record<string, unknown>][] = [
        ['undo', { action_id }],
        ['set_state', { id: `${P}.c`, value: round }],
      ];
      await together(round % 2 ? calls : calls.reverse());
      expect(await home.value(`${P}.c`)).toBe(round);
    }
  });
});

describe('clients that nobody signs in to', () => {
  it.each([
    ['sessions', 'twin'],
    ['stateless', undefined],
  ] as const)("cannot undo each other's change without its id (%s)", async (era, name) => {
    const [mine, theirs] = [await home.connect({ era, name }), await home.connect({ era, name })];
    const { action_id } = await theirs.call('set_state', { id: `${P}.d`, value: 7 });
    expect(await mine.failure('undo')).toMatchObject({
      code: 'ambiguous',
      candidates: [{ action_id, what: ['d: 0 → 7'] }],
    });
    expect(await theirs.data('undo')).toMatchObject({ undone: action_id, tool: 'set_state', what: ['d: 0 → 7'] });
  });

  it('stay themselves when they reconnect', async () => {
    const first = await home.connect({ name: 'returning' });
    const { action_id } = await first.call('set_state', { id: `${P}.d`, value: 8 });
    await answer((await first.failure('control_device', unlock)).approvalUrl, 'approve');
    await first.close();
    await expect
      .poll(async () => (await (await home.connect({ name: 'returning' })).call('undo', { dry_run: true })).ok)
      .toBe(true);
    const second = await home.connect({ name: 'returning' });
    expect((await second.data('undo')).undone).toBe(action_id);
    await second.data('control_device', unlock);
  });

  it('are asked for the id after a session that may not have ended', async () => {
    const url = `${home.mcp.url}/mcp`;
    const callInNewSession = async (name: string, args: object) =>
      (await post(url, rpc('tools/call', { name, arguments: args }), await newSession(url))).body;
    await callInNewSession('set_state', { id: `${P}.d`, value: 5 });
    expect(await callInNewSession('undo', {})).toContain('ambiguous');
    await answer(/http:[^"\\]+/.exec(await callInNewSession('control_device', unlock))![0], 'approve');
    expect(await callInNewSession('control_device', unlock)).toContain('allConfirmed');
  });

  it('are asked for the id of a change that is old', async () => {
    const { action_id } = await home.ai.call('set_state', { id: `${P}.d`, value: 9 });
    const database = new DatabaseSync(join(home.iobroker.dataFolder, 'mcp.0', 'store.sqlite'), { timeout: 5000 });
    database
      .prepare("UPDATE documents SET value = json_set(value, '$.at', ?) WHERE collection = 'actions' AND key = ?")
      .run(Date.now() - 3_600_000, action_id);
    database.close();
    expect(await home.ai.failure('undo')).toMatchObject({
      code: 'ambiguous',
      error: expect.stringMatching(/30 minutes old/),
    });
    await home.ai.data('undo', { action_id });
  });

  it.each(ERAS)("cannot use each other's approval (%s)", async (era) => {
    const name = era === 'sessions' ? 'twin' : undefined;
    const asking = await home.connect({ era, name });
    const { approvalUrl } = await asking.failure('control_device', unlock);
    await answer(approvalUrl, 'approve');
    const other = await (await home.connect({ era, name })).failure('control_device', unlock);
    expect(other).toMatchObject({ code: 'approval_required', approvalUrl: expect.not.stringMatching(approvalUrl) });
    await asking.data('control_device', unlock);
  });
});

describe('the journal', () => {
  it('has one record of a question, which takes its answer', async () => {
    const args = { id: LOCK, value: true };
    const { approvalUrl, action_id: id } = await home.ai.failure('set_state', args);
    await home.ai.failure('set_state', args);
    expect((await actions())[0]).toMatchObject({
      id,
      outcome: 'waiting',
      name: 'Haustür',
      changes: [{ target: LOCK, after: true }],
    });
    await answer(approvalUrl, 'decline');
    expect((await actions())[0]).toMatchObject({ id, outcome: 'declined', declinedBy: 'system.user.owner' });
    expect((await home.ai.failure('set_state', args)).code).toBe('declined');
    expect((await actions({ outcome: 'declined' })).length).toBe(1);
  });

  it('records each use of the stop switch once, with who it was', async () => {
    for (const val of [true, false]) {
      await home.db.setState('mcp.0.control.readOnly', {
        val,
        from: 'system.adapter.vis.0',
        user: 'system.user.owner',
      });
      await expect.poll(() => home.db.getState('mcp.0.control.readOnly')).toMatchObject({ val, ack: true });
    }
    const use = (after: boolean) => ({
      user: 'system.user.owner',
      client: 'vis.0',
      changes: [{ target: 'mcp.0.control.readOnly', after }],
    });
    expect(await actions({ query: 'stop switch' })).toMatchObject([use(false), use(true)]);
  });

  it('says whether a device confirmed, and finds it by name', async () => {
    await home.ai.data('control_device', { target: 'Küchenlicht', set: { power: false } });
    expect(await actions({ query: 'kuechenlicht' })).toMatchObject([
      { outcome: 'done', changes: [{ name: 'Küchenlicht', status: 'confirmed' }] },
    ]);
  });

  it('shows a command to an offline device as that, whether or not the call waited', async () => {
    const name = 'Gartenlaterne';
    const [{ writes }] = (await home.ai.data('control_device', { target: name, set: { power: true } })).devices;
    await home.ai.data('set_state', { id: writes[0].id, value: writes[0].value });
    const offline = { outcome: 'offline', changes: [{ name, status: 'offline' }] };
    expect(await actions({ limit: 2 })).toMatchObject([offline, offline]);
  });
});

describe('a large file', () => {
  const megabytes = (count: number) => Buffer.alloc(count * 1024 ** 2, 'x');

  it('comes back up to the stated size', async () => {
    await home.db.writeFile('0_userdata.0', 'fits.bin', megabytes(8));
    await home.ai.data('delete_file', { path: '0_userdata.0/fits.bin' });
    await home.ai.data('undo');
    expect((await home.ai.data('read_file', { path: '0_userdata.0/fits.bin', length: 1 })).size).toBe(8 * 1024 ** 2);
  });

  it.each([
    ['delete_file', {}],
    ['write_file', { content: 'small' }],
  ])('is lost to %s only with force, and the dry run says so', async (tool, more) => {
    const args = { path: '0_userdata.0/large.bin', ...more };
    await home.db.writeFile('0_userdata.0', 'large.bin', megabytes(9));
    expect(await home.ai.data(tool, { ...args, dry_run: true })).toMatchObject({
      needsForce: true,
      changes: [{ irreversible: expect.stringMatching(/8 MB/) }],
    });
    expect((await home.ai.failure(tool, args)).code).toBe('irreversible');
    expect(await home.ai.call(tool, { ...args, force: true })).toMatchObject({
      ok: true,
      warning: expect.stringMatching(/cannot be undone/),
    });
  });
});
