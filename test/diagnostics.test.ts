import { beforeAll, describe, expect, it } from 'vitest';
import { HOST_NAME } from '../src/demo/scratch/configuration.js';
import type { Assistant } from './support/clients.js';
import { object, stateObject, useHome } from './support/home.js';

const T = '0_userdata.0.t';
const [LAMP, BUTTON, VAULT, DOOMED] = [`${T}.lamp`, `${T}.button`, `${T}.vault`, `${T}.old.heater`];
const HALL_LIGHT = 'hm-rpc.0.OEQ0100002.1.STATE';
const MOTION = 'zigbee.0.00158d0000000011.occupancy';
const ADMINS = { owner: 'system.user.admin', ownerGroup: 'system.group.administrator' };

const script = (name: string, source: string, enabled = true) =>
  object(`script.js.${name}`, 'script', {
    name,
    source,
    enabled,
    engine: 'system.adapter.javascript.0',
    engineType: 'Javascript/js',
  });
const scene = (name: string, native: object) =>
  stateObject(
    `scene.0.${name}`,
    { type: 'boolean', role: 'scene.state', enabled: true, engine: 'system.adapter.scenes.0' },
    { native },
  );
const instance = (id: string, common: object, native = {}) =>
  object(
    `system.adapter.${id}`,
    'instance',
    { name: id.split('.')[0], host: HOST_NAME, enabled: false, ...common },
    native,
  );

const home = useHome({
  compact: false,
  adapters: ['history', 'scenes', 'javascript'],
  objects: [
    ...[LAMP, BUTTON, `${DOOMED}2`, `${T}.empty`].map((id) => stateObject(id)),
    stateObject(DOOMED, { custom: { 'history.0': { enabled: true } } }),
    stateObject(VAULT, {}, { acl: { ...ADMINS, object: 0x600, state: 0x600 } }),
    stateObject('alias.0.t.lamp', { alias: { id: LAMP } }),
    stateObject('alias.0.t.heater', { alias: { id: { read: `${DOOMED}2`, write: DOOMED } } }),
    object('enum.rooms.attic', 'enum', { name: 'Attic', members: [DOOMED, VAULT, `${T}.lost`] }),
    script('Heat', `const heater = '${DOOMED}';\nsetState(heater, 1);\ngetState('${VAULT}');`, false),
    script('Watch', `\ngetState('${DOOMED}');`, false),
    script('Dim', `setState('alias.0.t.lamp', 3);`, false),
    script(
      'Noisy',
      `for (const n of [7, 81, 950]) console.error('No answer from hue.0.lamp' + n + '.on after ' + n + ' ms, token=abc' + n);`,
    ),
    scene('Warm', { members: [{ id: DOOMED, setIfTrue: 1 }] }),
    scene('Bright', { members: [{ id: LAMP, setIfTrue: 100 }] }),
    scene('Dark', {
      members: [{ id: LAMP, setIfTrue: 5 }],
      onTrue: { trigger: { id: BUTTON, condition: '==', value: 1 } },
    }),
    ...['vis.0', 'vis-2.0'].map((id) => object(id, 'meta', { name: id, type: 'meta.user' })),
    object('system.adapter.telegram', 'adapter', { name: 'telegram', version: '4.0.10' }),
    object('system.adapter.sonos', 'adapter', { name: 'sonos', version: '10.0.0' }),
    instance('icons.0', { mode: 'none', enabled: true }),
    instance('cameras.0', { mode: 'extension' }, { webInstance: '*' }),
    instance('far.0', { mode: 'daemon', enabled: true, host: 'elsewhere' }),
    instance('weather.0', { mode: 'schedule', enabled: true, host: 'elsewhere' }),
  ],
  states: { [LAMP]: { val: 0 }, [BUTTON]: { val: 0 }, [DOOMED]: { val: 0 } },
});
let guest: Assistant;

const idsOf = (list: any[] = []) => list.map(({ id }) => id);
const explain = (id: string) => home.ai.data('explain_state', { id });
const control = (id: string, action: string) => home.ai.data('control_instance', { id, action });

beforeAll(async () => {
  const views = (data: object) =>
    JSON.stringify({
      ___settings: {},
      Start: { settings: {}, widgets: { w1: { data }, w2: { data: { oid: `${DOOMED}2` } } } },
    });
  await home.db.writeFile('vis.0', 'main/vis-views.json', views({ oid: DOOMED, visibility_oid: VAULT }));
  await home.db.writeFile('vis-2.0', 'tablet/vis-views.json', views({ html: `<b>{a:${DOOMED}.val;a*2}</b>` }));
  const reading = { list: true, read: true };
  await home.iobroker.addGroup('guests', { object: reading, state: reading });
  await home.iobroker.addUser('Guest', 'unused', ['guests']);
  const to = await home.iobroker.addInstance('mcp', { defaultUser: 'Guest', allowObjectChange: true });
  guest = await home.connect({ to });
});

describe('explain_state', () => {
  it('names the script behind a value that the device has since confirmed, and what set it off', async () => {
    await home.db.setState(HALL_LIGHT, { val: false, ack: true });
    await home.db.setState(MOTION, { val: false, ack: true });
    await home.db.setState(MOTION, { val: true, ack: true });
    await expect.poll(() => home.db.getState(HALL_LIGHT)).toMatchObject({ val: true, ack: true });
    const answer = await explain(HALL_LIGHT);
    expect(answer.lastWrite).toMatchObject({ ack: true, from: 'system.adapter.hm-rpc.0' });
    expect(answer.cause).toMatchObject({ ack: false, script: { id: 'script.js.common.Flurlicht' } });
    expect(answer.changesAround).toContainEqual(expect.objectContaining({ id: MOTION, value: true }));
    expect(answer.possibleWriters).toContainEqual(expect.objectContaining({ kind: 'script', lines: [2] }));
  });

  it('does not blame that script for a later change at the wall switch', async () => {
    await home.db.setState(HALL_LIGHT, { val: false, ack: true, from: 'system.adapter.hm-rpc.0' });
    const answer = await explain(HALL_LIGHT);
    expect(answer).toMatchObject({ value: false, lastWrite: { from: 'system.adapter.hm-rpc.0' } });
    expect(answer.cause).toBeUndefined();
  });

  it.each([
    ['its trigger', BUTTON, 1, 5, 'scene.0.Dark'],
    ['a command', 'scene.0.Bright', true, 100, 'scene.0.Bright'],
  ])('names the scene that %s ran, also through an alias', async (_, id, val, level, sceneId) => {
    await home.db.setState(id, { val, ack: false });
    await expect.poll(() => home.value(LAMP)).toBe(level);
    await expect.poll(async () => idsOf((await explain('alias.0.t.lamp')).lastWrite.likelyScenes)).toEqual([sceneId]);
  });

  it('finds writers that go through an alias', async () => {
    const { possibleWriters, aliases } = await explain(LAMP);
    expect(aliases).toEqual([{ id: 'alias.0.t.lamp', uses: ['reads', 'writes'] }]);
    expect(idsOf(possibleWriters)).toEqual(['script.js.Dim', 'scene.0.Bright', 'scene.0.Dark', 'alias.0.t.lamp']);
    expect(possibleWriters[0]).toMatchObject({ via: ['alias.0.t.lamp'], enabled: false });
  });

  it('shows the log lines around the write', async () => {
    await home.ai.data('write_log', { message: `About to set ${BUTTON}` });
    await home.ai.data('set_state', { id: BUTTON, value: 7 });
    await expect.poll(async () => JSON.stringify((await explain(BUTTON)).logAround)).toContain('About to set');
  });

  it('says when there is nothing to explain', async () => {
    expect((await explain(`${T}.empty`)).note).toContain('no value');
    expect((await home.ai.failure('explain_state', { id: 'alias.0.Lichterkette.SET' })).code).toBe('broken_alias');
  });
});

describe('a caller with few rights', () => {
  it('learns nothing of an unseen state, and is told what was left out', async () => {
    await home.db.setState(VAULT, { val: 1, ack: true });
    await home.db.setState(LAMP, { val: 2, ack: true });
    const calls = [['find_usages', T], ['explain_state', LAMP], ['check_system']] as const;
    for (const [tool, id] of calls) {
      const answer = await guest.data(tool, id && { id });
      expect(JSON.stringify(answer)).not.toContain('vault');
      expect(answer.notSearched.join()).toMatch(tool === 'find_usages' ? /vis views: .*may not/ : /Log: .*may not/);
    }
    expect(await guest.data('find_usages', { id: VAULT })).toMatchObject({ exists: false, total: 0 });
    expect((await home.ai.data('find_usages', { id: VAULT })).total).toBe(3);
  });

  it('cannot stop an instance', async () => {
    expect((await guest.failure('control_instance', { id: 'history.0', action: 'stop' })).code).toBe('forbidden');
  });
});

describe('usages', () => {
  const USAGES = {
    total: 8,
    scripts: [
      { id: 'script.js.Heat', access: 'writes', lines: [1] },
      { id: 'script.js.Watch', access: 'reads', lines: [2] },
    ],
    scenes: [{ id: 'scene.0.Warm', uses: ['sets'] }],
    aliases: [{ id: 'alias.0.t.heater', uses: ['writes'] }],
    enums: [{ id: 'enum.rooms.attic' }],
    settings: [{ id: DOOMED, instances: ['history.0'] }],
    views: [
      { file: 'vis.0/main/vis-views.json', view: 'Start', widgets: ['w1'] },
      { file: 'vis-2.0/tablet/vis-views.json', view: 'Start', widgets: ['w1'] },
    ],
  };

  it('cover what is below an id, and the triggers of scenes', async () => {
    const branch = await home.ai.data('find_usages', { id: ` ${T}.old.* ` });
    expect(branch).toMatchObject({ id: `${T}.old`, exists: true, aliases: [{ uses: ['reads', 'writes'] }] });
    expect(branch.views[0].widgets).toEqual(['w1', 'w2']);
    expect((await home.ai.data('find_usages', { id: BUTTON })).scenes).toMatchObject([{ uses: ['trigger'] }]);
  });

  it('do not pass a mistyped id off as unused', async () => {
    const answer = await home.ai.data('find_usages', { id: `${T}.Lamp` });
    expect(answer).toMatchObject({ exists: false, total: 0, near: expect.arrayContaining([LAMP]) });
    expect((await home.ai.failure('find_usages', { id: 'hue.*.on' })).code).toBe('invalid_argument');
  });

  it('are reported by delete_object, and found after it', async () => {
    expect(await home.ai.data('find_usages', { id: DOOMED })).toMatchObject(USAGES);
    expect(await home.ai.data('delete_object', { id: DOOMED })).toMatchObject({ deleted: true, usages: USAGES });
    const { scripts, scenes, aliases, views } = USAGES;
    expect(await home.ai.data('find_usages', { id: DOOMED })).toMatchObject({
      exists: false,
      scripts,
      scenes,
      aliases,
      views,
    });
  });
});

describe('check_system', () => {
  it('finds each kind of trouble, the worst first', async () => {
    const host = 'system.host.nas';
    await home.db.setObject(host, object(host, 'host', { name: 'nas' }));
    for (const [key, val] of Object.entries({ alive: true, diskFree: 300, diskSize: 10_000, memAvailable: 150 })) {
      await home.db.setObject(`${host}.${key}`, stateObject(`${host}.${key}`));
      await home.db.setState(`${host}.${key}`, { val, ack: true });
    }
    await home.db.setState('mcp.1.info.connection', { val: false, ack: true });
    const { findings } = await home.ai.data('check_system');
    await home.db.deleteObject(host);

    const lines = findings.map(({ severity, kind, subject }: any) => `${severity} ${kind} ${subject}`);
    expect(lines).toEqual(
      expect.arrayContaining([
        'error instance_stopped far.0',
        'error low_disk nas',
        'warning low_memory nas',
        'warning instance_disconnected mcp.1',
        'warning broken_alias alias.0.Lichterkette.SET',
        'warning broken_alias alias.0.t.heater',
        'warning dangling_scene_member scene.0.Warm',
        'info dangling_enum_member enum.rooms.attic',
        'info instance_disabled cameras.0',
        'info update telegram',
      ]),
    );
    expect(lines.join()).not.toMatch(/icons|weather|update sonos|alias.0.t.lamp|stopped history/);
    expect(lines.map((line: string) => line[0]).join('')).toMatch(/^e+w+i+$/);
    expect(findings.filter(({ nextStep }: any) => !nextStep)).toEqual([]);
    expect(findings.filter(({ message }: any) => message.includes('No answer from'))).toMatchObject([
      { severity: 'error', message: expect.stringMatching(/^3 errors.*950 ms, token=\*+$/) },
    ]);
  });
});

describe('control_instance', () => {
  it('restarts, stops and starts, and answers only once it has happened', async () => {
    const history = home.iobroker.instance('history.0');
    const pid = await history.pid();
    expect(await control('History', 'start')).toMatchObject({ id: 'history.0', status: 'running', changed: false });
    expect(await control('system.adapter.history.0', 'restart')).toMatchObject({ status: 'running', changed: true });
    expect(await history.pid()).not.toBe(pid);
    expect(await control('history.0', 'stop')).toMatchObject({ status: 'stopped' });
    expect(await history.isUp()).toBe(false);
    expect((await home.ai.failure('control_instance', { id: 'history.0', action: 'restart' })).hint).toContain('start');
    expect(await control('history.0', 'start')).toMatchObject({ status: 'running' });
    expect(await history.isUp()).toBe(true);
  });

  it('reports an instance that ends at once, with its errors', async () => {
    const web = await home.iobroker.addInstance('web');
    await web.stop();
    const stored: any = await home.db.getObject('system.adapter.web.0');
    await home.db.setObject(stored._id, { ...stored, native: { ...stored.native, port: home.mcp.port } });
    const failure = await home.ai.failure('control_instance', { id: 'web.0', action: 'start' });
    expect(failure.error).toContain('ended again');
    expect(JSON.stringify(failure.errors)).toContain(String(home.mcp.port));
  });

  it('claims no more than the setting for an extension', async () => {
    expect(await control('cameras.0', 'start')).toMatchObject({ status: 'enabled', changed: true });
  });

  it.each([
    ['mcp.0', 'protected'],
    ['system.adapter.MCP.1', 'protected'],
    ['icons.0', 'unsupported'],
    ['far.0', 'unavailable'],
    ['nothing.0', 'not_found'],
  ])('refuses %s as %s', async (id, code) => {
    expect((await home.ai.failure('control_instance', { id, action: 'stop' })).code).toBe(code);
  });
});
