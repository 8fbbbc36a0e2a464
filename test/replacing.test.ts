import detector from '@iobroker/type-detector';
import { afterEach, beforeAll, describe, expect, it } from 'vitest';
import { object, stateObject, useHome } from './support/home.js';
import { useRules } from './support/rules.js';

const [SENSOR, NEW_SENSOR] = ['zigbee.0.00124b0000000021', 'zigbee2mqtt.0.0xa1'];
const [WINDOW, NEW_WINDOW] = ['hm-rpc.0.OEQ0300003', 'zigbee2mqtt.0.0xa2'];
const [BLIND, NEW_BLIND] = ['hm-rpc.0.OEQ0200002', 'shelly.0.SHSW-25#7C21E0#1'];
const [PLUG, NEW_PLUG] = ['zigbee.0.a4c1380000000003', 'zigbee.0.a4c13800000000aa'];
const GONE = 'zigbee.0.a4c13800000000ff';
const [COPY, HEARD] = ['0_userdata.0.copy', '0_userdata.0.heard'];
const VIEWS = 'main/vis-views.json';

const reading = (id: string, role: string, more = {}) => stateObject(id, { role, write: false, ...more });
const script = (name: string, source: string, engineType = 'Javascript/js', enabled = true) =>
  object(`script.js.${name}`, 'script', { name, source, enabled, engineType, engine: 'system.adapter.javascript.0' });
const copying = (id: string) =>
  `on({ id: '${id}', change: 'any' }, (event) => setState('${COPY}', event.state.val, true));`;
const blockly = (id: string) =>
  `getState('${id}');\n\n//${btoa(encodeURIComponent(`<xml><field name="OID">${id}</field></xml>`))}`;
const views = (id: string) =>
  `{\n "Bad": {"widgets": {"w1": {"data": {"oid": "${id}", "html": "Tür {${id}.ts;date} {a:${id};a*2}"}}}}\n}`;

const meter = (id: string, unit: string) => [
  object(id, 'device', { name: id }),
  reading(`${id}.power`, 'value.power', { unit }),
];
const relays = (id: string) => [
  object(id, 'device', { name: id }),
  ...[1, 2].flatMap((n) => [
    object(`${id}.${n}`, 'channel', { name: `${id.slice(-4)} output ${n}` }, { TYPE: 'SWITCH', PARENT: 'x' }),
    stateObject(`${id}.${n}.STATE`, { role: 'switch', type: 'boolean' }),
  ]),
];
const aliasOf = (name: string, target: string, role = 'switch', type = 'boolean') => [
  object(`alias.0.${name}`, 'channel', { name }),
  stateObject(`alias.0.${name}.SET`, { role, type, alias: { id: target } }),
];

const home = useHome({
  compact: false,
  adapters: ['history', 'scenes', 'javascript'],
  objects: [
    object(NEW_SENSOR, 'device', { name: '0xa1' }),
    reading(`${NEW_SENSOR}.local_temperature`, 'value.temperature', { unit: '°C' }),
    reading(`${NEW_SENSOR}.battery`, 'value.battery', { unit: '%' }),
    object(NEW_WINDOW, 'device', { name: '0xa2' }),
    reading(`${NEW_WINDOW}.contact`, 'sensor.contact', { type: 'boolean' }),
    object(NEW_PLUG, 'device', { name: 'New plug' }),
    stateObject(`${NEW_PLUG}.state`, { role: 'switch', type: 'boolean' }),
    reading(`${NEW_PLUG}.load_power`, 'value.power', { unit: 'W' }),
    reading(`${NEW_PLUG}.energy`, 'value.energy', { unit: 'kWh' }),
    reading(`${NEW_PLUG}.available`, 'indicator.reachable', { type: 'boolean' }),
    stateObject(COPY),
    ...meter('shelly.0.em', 'W'),
    ...meter('zigbee.0.em', 'kW'),
    reading('alias.0.feed', 'value', { alias: { id: 'shelly.0.em.power', read: 'val < 0 ? -val : 0' } }),
    ...relays('hm-rpc.0.MEQ1'),
    ...relays('hm-rpc.0.MEQ2'),
    script(
      'Relays',
      `setState('hm-rpc.0.MEQ1.1.STATE', true); setState('hm-rpc.0.MEQ1' + '.2.STATE', false);`,
      'Javascript/js',
      false,
    ),
    ...aliasOf('Teichpumpe', 'hm-rpc.0.MEQ8.1.STATE'),
    ...aliasOf('Heizstab', 'hm-rpc.0.MEQ8.2.STATE'),
    script('Dim', `setState('hm-rpc.0.LEQ9.1.LEVEL', 50); const base = 'hm-rpc.0.LEQ9';`, 'Javascript/js', false),
    stateObject(HEARD),
    object('alias.0.bath', 'channel', { name: 'Bath alias' }),
    reading('alias.0.bath.ACTUAL', 'sensor.window', { type: 'boolean', alias: { id: `${WINDOW}.1.STATE` } }),
    script('Copy', copying(`${SENSOR}.temperature`)),
    script('Typed', `const id: string = '${SENSOR}.temperature';\nlog(id);`, 'TypeScript/ts'),
    script('Blocks', blockly(`${SENSOR}.temperature`), 'Blockly', false),
    script('Damp', `getState('${SENSOR}.humidity');`, 'Javascript/js', false),
    script('Window', `getState('${WINDOW}.1.STATE');`, 'Javascript/js', false),
    script('global.Ids', `const PLUG = '${PLUG}';`, 'Javascript/js', false),
    script('Lights', `setState('${GONE}.state', true);`, 'Javascript/js', false),
    object('vis.0', 'meta', { name: 'vis', type: 'meta.user' }),
  ],
  states: {
    [`${NEW_PLUG}.state`]: { val: false },
    [`${NEW_WINDOW}.contact`]: { val: true },
    [`${NEW_SENSOR}.local_temperature`]: { val: 19 },
  },
});
const { save, report, values } = useRules(home);

const common = async (id: string): Promise<any> => (await home.db.getObject(id))!.common;
const sourceOf = async (name: string) => (await common(`script.js.${name}`)).source;
const shown = async (id: string) => (await home.ai.data('get_states', { ids: [id] })).states[0].value;
const replace = (old: string, fresh: string, more = {}) => home.ai.data('replace_device', { old, new: fresh, ...more });

/** All that a replacement may touch, without what ioBroker stamps on it or drops. */
async function everything() {
  const roots = ['alias', 'enum', 'scene', 'script', 'zigbee', 'hm-rpc', 'shelly'];
  const objects = (await Promise.all(roots.map((root) => home.db.getObjects(root)))).flat();
  const essence = objects.map(({ _id, common: own, native }) => [
    _id,
    { ...own, compiled: null, sourceHash: null },
    native,
  ]);
  const isEmpty = (value: unknown) => value === null || JSON.stringify(value) === '{}';
  return [
    JSON.parse(JSON.stringify(essence, (_, value) => (isEmpty(value) ? undefined : value))),
    String(await home.db.readFile('vis.0', VIEWS)),
  ];
}

beforeAll(() => home.db.writeFile('vis.0', VIEWS, views(`${SENSOR}.temperature`)));

describe('replace_device, across adapters', () => {
  let before: unknown;
  let actionId: string;

  beforeAll(async () => {
    await save('Warm', {
      triggers: [{ room: 'Schlafzimmer', type: 'climate', measure: 'temperature', above: 30 }],
      actions: [{ id: HEARD, value: 30 }],
    });
    before = await everything();
  });

  it('shows every edit, and what has no partner, without changing anything', async () => {
    const preview = await replace('Klima Schlafzimmer', NEW_SENSOR, { dry_run: true });
    expect(preview.pairs).toContainEqual({
      old: `${SENSOR}.temperature`,
      new: `${NEW_SENSOR}.local_temperature`,
      capability: 'temperature',
    });
    expect(preview.unpaired).toContain(`${SENSOR}.humidity`);
    expect(preview.edits['script.js.Copy']).toEqual([
      `line 1: ${SENSOR}.temperature → ${NEW_SENSOR}.local_temperature`,
    ]);
    expect(Object.keys(preview.edits)).toEqual(
      expect.arrayContaining([
        'script.js.Blocks',
        'script.js.automations.Warm',
        `vis.0/${VIEWS}`,
        'history.0',
        'enum.rooms.upper.bedroom',
      ]),
    );
    expect(preview.left).toEqual({ 'script.js.Damp': [`${SENSOR}.humidity has no partner.`] });
    expect(await everything()).toEqual(before);
  });

  it('lets scripts, rules, views, the room and the name follow, without allowScripts', async () => {
    const fresh = `${NEW_SENSOR}.local_temperature`;
    const logged = home.iobroker.logText().length;
    const { data, action_id } = await home.ai.call('replace_device', { old: 'Klima Schlafzimmer', new: NEW_SENSOR });
    actionId = action_id;
    expect(data.complete).toBe(false);
    expect([await sourceOf('Copy'), await sourceOf('Blocks')]).toEqual([copying(fresh), blockly(fresh)]);
    expect(String(await home.db.readFile('vis.0', VIEWS))).toBe(views(fresh));
    const { devices } = await home.ai.data('find_devices', { query: 'Bedroom climate' });
    expect(devices).toMatchObject([{ id: NEW_SENSOR, name: 'Klima Schlafzimmer', room: 'Schlafzimmer' }]);

    for (const name of ['Copy', 'Typed', 'automations.Warm'])
      await expect.poll(() => home.iobroker.logText().slice(logged)).toContain(`script.js.${name}: registered`);

    await report(fresh, 31.5);
    await expect.poll(() => [values(COPY), values(HEARD)]).toEqual([[31.5], [30]]);
  });

  it('goes on with the history as one series', async () => {
    const daily = async () => {
      const query = { id: 'Klima Schlafzimmer', measure: 'temperature', from: '-3d', agg: 'max', interval: '1d' };
      return (await home.ai.data('history_query', query)).values.map(({ val }: any) => val);
    };
    await expect.poll(async () => (await daily()).at(-1)).toBe(31.5);
    expect((await daily()).filter((val: number) => val > 15 && val < 20).length).toBeGreaterThanOrEqual(2);
  });

  it("tells when history has dropped the new state because the old one's object changed", async () => {
    await home.db.setObject(`${SENSOR}.temperature`, (await home.db.getObject(`${SENSOR}.temperature`))!);
    const stalled = async () =>
      (await home.ai.data('check_system')).findings.filter(({ kind }: any) => kind === 'logging_stalled');
    await expect.poll(stalled).toMatchObject([{ nextStep: 'control_instance {"id":"history.0","action":"restart"}' }]);
    await home.ai.data('control_instance', { id: 'history.0', action: 'restart' });
    expect(await stalled()).toEqual([]);
  });

  it('is taken back by one undo', async () => {
    await home.ai.data('undo', { action_id: actionId });
    expect(await everything()).toEqual(before);
    await expect.poll(() => home.db.sendTo('history.0', 'getEnabledDPs', {})).toHaveProperty([`${SENSOR}.temperature`]);
  });
});

describe('replace_device', () => {
  afterEach(() => home.ai.data('undo'));

  it('never swaps a turned polarity silently, and converts it where it can', async () => {
    const refusal = await home.ai.failure('replace_device', { old: 'alias.0.bath', new: NEW_WINDOW });
    expect(refusal).toMatchObject({ code: 'conflict', pairs: [{ differs: expect.stringMatching(/^polarity/) }] });

    const { left } = await replace('alias.0.bath', NEW_WINDOW, { differences: 'convert' });
    expect(Object.keys(left)).toContain('script.js.Window');
    expect(await sourceOf('Window')).toContain(WINDOW);
    // zigbee2mqtt's contact is true while the window is shut.
    expect(await shown('alias.0.bath.ACTUAL')).toBe(false);

    await report(`${NEW_WINDOW}.contact`, false);

    expect(await shown('alias.0.bath.ACTUAL')).toBe(true);
  });

  it('plans a rule anew for a device that counts the other way round', async () => {
    const triggers = [{ target: 'Küchenfenster', measure: 'open', equals: true }];
    await save('Open', { triggers, actions: [{ id: HEARD, value: 1 }] });
    await report(`${NEW_WINDOW}.contact`, true);
    const logged = home.iobroker.logText().length;
    await replace('Küchenfenster', NEW_WINDOW, { differences: 'convert' });
    await expect.poll(() => home.iobroker.logText().slice(logged)).toContain('automations.Open: registered');
    await report(`${NEW_WINDOW}.contact`, false);
    await expect.poll(() => values(HEARD).at(-1)).toBe(1);
  });

  it('swaps such an id in a script only when told to, and says so', async () => {
    const { edits } = await replace(`${WINDOW}.1.STATE`, `${NEW_WINDOW}.contact`, { differences: 'swap' });
    expect(edits['script.js.Window']).toEqual([expect.stringContaining('not converted')]);
    expect(await sourceOf('Window')).toBe(`getState('${NEW_WINDOW}.contact');`);
  });

  it("converts a scene's values to the new scale, and moves a timer", async () => {
    const { id: scene } = await home.ai.data('create_scene', {
      name: 'Shade',
      members: [{ id: `${BLIND}.1.LEVEL`, value: 0.3 }],
    });
    const { timer } = await home.ai.data('control_device', {
      target: BLIND,
      set: { position: 20 },
      delay_seconds: 3000,
    });
    await replace(BLIND, NEW_BLIND, { differences: 'convert' });
    expect((await home.db.getObject(scene))!.native.members).toMatchObject([
      { id: `${NEW_BLIND}.Shutter.Position`, setIfTrue: 30 },
    ]);
    const moved = async (old: string, fresh: string) => (await replace(old, fresh, { dry_run: true })).edits[timer.id];
    expect(await moved(NEW_BLIND, 'hm-rpc.0.OEQ0200003')).toBeDefined();
    await home.ai.data('undo');
    expect(await moved(BLIND, NEW_BLIND)).toBeDefined();
  });

  it('swaps a whole branch for one of the same model, also in a global script', async () => {
    expect(await replace('Kaffeemaschine', 'New plug')).toMatchObject({ old: PLUG, complete: true });
    expect(await sourceOf('global.Ids')).toBe(`const PLUG = '${NEW_PLUG}';`);
    const writes = await home.writesDuring(() =>
      home.ai.call('control_device', { target: 'Kaffeemaschine', set: { power: true } }),
    );
    expect(writes).toEqual({ [`${NEW_PLUG}.state`]: true });
    await home.ai.data('undo');
  });

  it.each([GONE, 'Lichterkette'])('takes the deleted device %s', async (old) => {
    expect(await replace(old, NEW_PLUG)).toMatchObject({ old: GONE, complete: true });
    expect((await common('alias.0.Lichterkette.SET')).alias).toEqual({ id: `${NEW_PLUG}.state` });
    expect(await sourceOf('Lights')).toContain(NEW_PLUG);
  });

  it.each([
    ['Colour', 'zigbee.0.a4c1380000000006.colortemp'],
    ['Position', 'hm-rpc.0.OEQ0200001.1.LEVEL'],
  ])('does not swap a %s for a number of unknown meaning unasked', async (name, old) => {
    const fresh = `mqtt.0.loose.n${name.length}`;
    const { min, max, unit } = await common(old);
    await home.db.setObject(fresh, stateObject(fresh, { min, max, unit }));
    await home.db.setObject(`script.js.${name}`, script(name, `getState('${old}');`, 'Javascript/js', false));
    await expect.poll(async () => (await home.ai.call('get_object', { id: `script.js.${name}` })).ok).toBe(true);
    expect(await home.ai.failure('replace_device', { old, new: fresh })).toMatchObject({
      code: 'conflict',
      pairs: [{ old, new: fresh, differs: expect.stringMatching(/^unknown: /) }],
    });
  });

  it("keeps an alias's own formula around the conversion", async () => {
    await report('zigbee.0.em.power', -1.5);
    await replace('shelly.0.em', 'zigbee.0.em', { differences: 'convert' });
    expect(await shown('alias.0.feed')).toBe(1500);
    await report('zigbee.0.em.power', 0.2);
    expect(await shown('alias.0.feed')).toBe(0);
  });

  it('takes all outputs of a housing in one call, or one and says what may still lead to it', async () => {
    const { left } = await replace('hm-rpc.0.MEQ1.1', 'hm-rpc.0.MEQ2.2', { dry_run: true });
    expect(left['script.js.Relays']).toEqual([expect.stringContaining('may come to the old device')]);
    expect(await replace('hm-rpc.0.MEQ1', 'hm-rpc.0.MEQ2')).toMatchObject({ complete: true });
    expect(await sourceOf('Relays')).toBe(
      `setState('hm-rpc.0.MEQ2.1.STATE', true); setState('hm-rpc.0.MEQ2' + '.2.STATE', false);`,
    );
    expect((await common('hm-rpc.0.MEQ2.2')).name).toBe('MEQ1 output 2');
  });

  it('moves only the named output of a deleted housing, and only to the named one', async () => {
    const targets = () =>
      Promise.all(['Teichpumpe', 'Heizstab'].map(async (name) => (await common(`alias.0.${name}.SET`)).alias.id));
    expect(await replace('hm-rpc.0.MEQ8', NEW_PLUG, { differences: 'swap' })).toMatchObject({
      complete: false,
      edits: {},
    });
    await replace('Teichpumpe', 'hm-rpc.0.MEQ2.2');
    expect(await targets()).toEqual(['hm-rpc.0.MEQ2.2.STATE', 'hm-rpc.0.MEQ8.2.STATE']);
  });

  it("does not take another model's report for a deleted command of the same name", async () => {
    const args = { old: 'hm-rpc.0.LEQ9', new: 'hm-rpc.0.000A1B00000002' };
    expect((await home.ai.data('replace_device', { ...args, dry_run: true })).needsDifferences).toBeDefined();
    expect(await home.ai.failure('replace_device', args)).toMatchObject({ code: 'conflict' });
    await replace(args.old, args.new, { differences: 'swap' });
    expect(await sourceOf('Dim')).toContain(`setState('${args.new}.2.LEVEL', 50)`);
  });

  it('gives a scene the switch of a lamp that its level does not switch', async () => {
    const [old, fresh] = ['hm-rpc.0.000A1B00000001', 'shelly.0.SHDM-2#3F77A9#1.lights'];
    const { id } = await home.ai.data('create_scene', {
      name: 'Cosy',
      members: [{ target: old, set: { brightness: 40 } }],
    });
    await replace(old, 'Spiegellicht', { differences: 'convert' });
    expect((await home.db.getObject(id))!.native.members).toMatchObject([
      { id: `${fresh}.brightness`, setIfTrue: 40 },
      { id: `${fresh}.Switch`, setIfTrue: true },
    ]);
  });

  it('continues the series of a deleted device', async () => {
    const [old, heir] = ['zigbee.0.00124b0000000023', 'zigbee.0.00124b0000000022'];
    await home.ai.data('delete_object', { id: old, recursive: true });
    await replace(old, heir);
    expect((await common(`${heir}.temperature`)).custom['history.0']).toMatchObject({
      enabled: true,
      aliasId: `${old}.temperature`,
    });
  });
});

it.each([
  ['Badfenster', 'Stehlampe', 'unsupported'],
  ['Stehlampe', 'Stehlampe', 'invalid_argument'],
  ['Stehlampe', 'zigbee.0.nothing', 'not_found'],
  ['zigbee.0.nothing', 'Stehlampe', 'not_found'],
  ['192.168.1.5', COPY, 'not_found'],
  ['system.adapter.history.0.alive', COPY, 'unsupported'],
  ['Haustür', 'Kellertür', 'approval_required'],
])('replace_device refuses %s for %s as %s', async (old, fresh, code) => {
  expect(await home.ai.failure('replace_device', { old, new: fresh, differences: 'convert' })).toMatchObject({ code });
});

describe('create_alias', () => {
  it('makes a device that the type detector knows, and that the controller converts for', async () => {
    const { id } = await home.ai.data('create_alias', { target: BLIND, name: 'Rollo Süd', room: 'kinderzimmer' });
    const objects = Object.fromEntries((await home.db.getObjects(id)).map((one) => [one._id, one]));
    expect(new detector.default().detect({ objects, id })![0]).toMatchObject({ type: 'blind' });
    expect((await common('enum.rooms.upper.nursery')).members).toContain(id);
    expect((await common('enum.functions.blinds')).members).toContain(id);
    // The javascript adapter goes through the controller's own alias code.
    await home.db.setObject('script.js.Rollo', script('Rollo', `setState('${id}.SET', 25);`));
    await expect.poll(() => home.value(`${BLIND}.1.LEVEL`)).toBe(0.25);
    expect(await home.ai.failure('create_alias', { target: BLIND })).toMatchObject({ code: 'already_exists' });
  });

  it("reads a thermostat's mode where the device reports it", async () => {
    const { states } = await home.ai.data('create_alias', { target: 'Thermostat Wohnzimmer', dry_run: true });
    expect(states.MODE.id).toEqual({
      read: expect.stringMatching(/SET_POINT_MODE$/),
      write: expect.stringMatching(/CONTROL_MODE$/),
    });
  });

  it('is taken back by one undo, and asks a person for a lock', async () => {
    const before = await everything();
    expect(await home.ai.data('create_alias', { target: 'Arbeitsplatte' })).toMatchObject({
      type: 'rgbSingle',
      rooms: ['Küche'],
    });
    await home.ai.data('undo');
    expect(await everything()).toEqual(before);
    expect(await home.ai.failure('create_alias', { target: 'Haustür' })).toMatchObject({ code: 'approval_required' });
  });
});

describe('set_logging', () => {
  const WASHER = 'zigbee.0.a4c1380000000005';
  const settingsOf = async (id: string) => (await common(id)).custom?.['history.0'];

  it("logs a device's values, each as suits it, and leaves what is logged already", async () => {
    const own = await settingsOf(`${WASHER}.load_power`);
    const { states, unconfirmed } = await home.ai.data('set_logging', { ids: ['waschmaschine'], enabled: 'ja' });
    expect([states.length, unconfirmed]).toEqual([3, undefined]);
    expect(await settingsOf(`${WASHER}.state`)).toMatchObject({ enabled: true, changesOnly: true, blockTime: 0 });
    expect(await settingsOf(`${WASHER}.energy`)).toMatchObject({ enabled: true, blockTime: 60_000 });
    expect(await settingsOf(`${WASHER}.load_power`)).toEqual(own);
    await report(`${WASHER}.state`, true);
    await expect
      .poll(() => home.ai.text('history_query', { id: `${WASHER}.state`, from: '-1h', agg: 'raw' }))
      .toContain('true,');
  });

  it('stops one measure', async () => {
    await home.ai.data('set_logging', { ids: ['Waschmaschine'], enabled: false, measure: 'power' });
    expect(await home.db.sendTo('history.0', 'getEnabledDPs', {})).not.toHaveProperty([`${WASHER}.state`]);
    expect(await settingsOf(`${WASHER}.energy`)).toMatchObject({ enabled: true });
  });

  it.each([
    [{ ids: [COPY, `${WASHER}.enrgy`] }, 'not_found'],
    [{ ids: [COPY], instance: 'sql.0' }, 'not_found'],
    [{ ids: [COPY, 'Badfenster'], measure: 'energy' }, 'not_found'],
  ])('refuses %j, and writes nothing', async (args, code) => {
    expect(await home.ai.failure('set_logging', { enabled: true, ...args })).toMatchObject({ code });
    expect([await settingsOf(COPY), await home.db.getObject(`${WASHER}.enrgy`)]).toEqual([undefined, null]);
  });
});
