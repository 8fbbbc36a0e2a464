import { beforeAll, describe, expect, it } from 'vitest';
import type { Assistant } from './support/clients.js';
import { stateObject, useHome } from './support/home.js';
import { useRules } from './support/rules.js';

const at = (name: string) => `0_userdata.0.t.${name}`;
const NUMBERS =
  'a gate out1 b out2 c out3 d out4 e out5 f out6 out7 g self h out8 sun out9 out10 ping pong toggle while'.split(' ');
const script = (id: string, common: object) =>
  ({
    _id: id,
    type: 'script',
    common: { name: id.split('.').at(-1), engine: 'system.adapter.javascript.0', enabled: true, ...common },
    native: {},
  }) as ioBroker.ScriptObject;
const WORKTOP = 'zigbee.0.a4c1380000000001';
const BLOCKLY = 'script.js.common.Blocks';
const GLOBAL = 'script.js.global.Shared';

const home = useHome({
  compact: false,
  adapters: ['javascript', 'scenes'],
  objects: [
    ...NUMBERS.map((name) => stateObject(at(name))),
    stateObject(at('text'), { type: 'string' }),
    stateObject(at('password'), { type: 'string' }),
    stateObject(at('press'), { type: 'boolean', role: 'button' }),
    script(BLOCKLY, { engineType: 'Blockly', source: "log('blocks');\n//JTNDeG1s", enabled: false }),
    script(GLOBAL, { engineType: 'Javascript/js', source: 'const run = 1;\nconst actions = 2;' }),
  ],
  states: Object.fromEntries(NUMBERS.map((name) => [at(name), { val: 0, ack: true }])),
});
let coder: Assistant;
const { save, writesTo } = useRules(home);

const set = (name: string, val: number | boolean) => home.db.setState(at(name), { val, ack: true });

const values = (name: string) => writesTo(at(name)).map(({ val }) => val);
const until = (name: string, expected: unknown[]) => expect.poll(() => values(name)).toEqual(expected);
const put = (name: string, value: unknown) => ({ id: at(name), value });

beforeAll(async () => {
  const instance = await home.iobroker.addInstance('mcp', { allowObjectChange: true, allowScripts: true });
  coder = await home.connect({ to: instance });
});

describe('a saved rule', () => {
  it('fires on crossing a threshold, and not while a condition is false', async () => {
    const triggers = [{ id: at('a'), above: '21,5' }];
    const conditions = [
      { id: at('gate'), equals: 1 },
      { days: ['Mo-So'], after: '0:00', before: '24:00' },
    ];
    await save('Threshold', { triggers, conditions, actions: [put('out1', '7')] });
    await save('Witness', { triggers: [{ id: at('a') }], actions: [{ wait: '200ms' }, put('out2', 1)] });
    await set('a', 22);
    await until('out2', [1]);
    await set('gate', 1);
    await set('a', 23);
    await until('out2', [1, 1]);
    expect(values('out1')).toEqual([]);
    await set('a', 21.5);
    await set('a', 22);
    await until('out1', [7]);
  });

  it('fires on a held threshold only after an unbroken hold', async () => {
    await save('Held', { triggers: [{ id: at('c'), below: -5, for: '1,5 s' }], actions: [put('out3', 1)] });
    await set('c', -6);
    await new Promise((resume) => setTimeout(resume, 200));
    await set('c', 0);
    const since = Date.now();
    await set('c', -7);
    await set('c', -8);
    await until('out3', [1]);
    expect(writesTo(at('out3'))[0]!.ts - since).toBeGreaterThanOrEqual(1490);
  });

  it.each([
    ['restart', 'd', 'out4', [1, 1, 0]],
    ['ignore', 'e', 'out5', [1, 0]],
  ])('waits, and on a second trigger does %s', async (retrigger, input, output, expected) => {
    const actions = [put(output, 1), { wait: '2s' }, put(output, 0)];
    await save(retrigger, { triggers: [{ id: at(input) }], actions, retrigger });
    await set(input, 1);
    await until(output, [1]);
    await set(input, 2);
    await until(output, expected);
    const [on, off] = writesTo(at(output)).slice(-2);
    expect(off!.ts - on!.ts).toBeGreaterThanOrEqual(1990);
  });

  it('fires on each press of a button, and writes text as text', async () => {
    const text = '*/ "); log(`${1}`) </script>\u2028\n\\';
    await save('Button */', { triggers: [{ id: at('press'), equals: 'an' }], actions: [put('text', text)] });
    await set('press', true);
    await until('text', [text]);
    await set('press', true);
    await until('text', [text, text]);
  });

  it('fires by the clock, by interval and by the sun, on its days only', async () => {
    const source = `const nearest = getAstroDate(new Date().getHours() < 12 ? 'sunrise' : 'sunset');
      await setStateAsync('${at('sun')}', nearest.getTime());`;
    await save('Sun probe', { source }, coder);
    const soon = new Date(Date.now() + 6000);
    const offset = `${Math.round((soon.getTime() - Number(await home.value(at('sun')))) / 1000)}s`;
    const otherDay = new Date(Date.now() + 3 * 86_400_000).toLocaleDateString('de', { weekday: 'long' });
    const [interval] = await Promise.all([
      save('Interval', { triggers: [{ every: '1s' }], actions: [put('out10', 1)] }),
      save('Clock', { triggers: [{ at: soon.toTimeString().slice(0, 8) }], actions: [put('out6', 1)] }),
      save('Other day', { triggers: [{ every: '1s', days: [otherDay] }], actions: [put('out7', 1)] }),
      save('Sun', {
        triggers: [{ at: new Date().getHours() < 12 ? 'Sonnenaufgang' : 'sunset', offset }],
        actions: [put('out9', 1)],
      }),
    ]);
    await until('out6', [1]);
    await until('out9', [1]);
    expect(values('out10').length).toBeGreaterThan(1);
    expect(values('out7')).toEqual([]);
    await home.ai.data('delete_automation', { id: interval });
    expect(await home.db.getObject(interval)).toBeFalsy();
    await expect.poll(() => home.iobroker.logText()).toContain(`${interval}: Stopping script`);
  });

  it('switches on a lamp that was on when it was saved, and runs a scene', async () => {
    await home.ai.data('control_device', { target: 'Stehlampe', set: { power: true } });
    const actions = [{ targets: ['Floor lamp', 'Worktop'], set: { brightness: 40 } }, { scene: 'TV night' }];
    await save('Lamp', { triggers: [{ id: at('g') }], actions });
    await home.ai.data('control_device', { target: 'Stehlampe', set: { power: false } });
    await set('g', 1);
    await expect.poll(() => home.value('hue.0.Stehlampe.level')).toBe(20);
    expect(writesTo('hue.0.Stehlampe.level')).toMatchObject([{ val: 40 }]);
    expect(writesTo(`${WORKTOP}.state`)).toMatchObject([{ val: true }]);
  });

  it('toggles by what the device reports when it runs', async () => {
    await save('Toggle', {
      triggers: [{ id: at('toggle') }],
      actions: [{ target: 'Flurlicht', set: { toggle: true } }],
    });
    for (const [run, power] of [true, false, true].entries()) {
      await set('toggle', run + 1);
      await expect.poll(() => home.db.getState('hm-rpc.0.OEQ0100002.1.STATE')).toMatchObject({ val: power, ack: true });
    }
  });

  it('goes back after a while to what the device reported at first, though triggered again meanwhile', async () => {
    const [status, command] = ['hm-rpc.0.000A1B00000002.1.LEVEL', 'hm-rpc.0.000A1B00000002.2.LEVEL'];
    await home.db.setState(status, { val: 0.25, ack: true });
    const actions = [
      {
        room: 'Küche',
        type: 'light',
        except: ['Esstischlampe', 'Worktop', 'Kochlicht'],
        set: { brightness: 90 },
        for: '1s',
      },
    ];
    await save('For a while', { triggers: [{ id: at('while') }], actions });
    await set('while', 1);
    await expect.poll(() => home.value(status)).toBe(0.9);
    await set('while', 2);
    await expect.poll(() => writesTo(command).map(({ val }) => val)).toEqual([90, 90, 25]);
  });

  it('takes names for its ids, but not where a stored value would mislead', async () => {
    const id = await save('Named', {
      triggers: [{ id: 'Urlaub', equals: true }],
      actions: [{ id: 'Hausmodus', value: 'Manuell' }],
    });
    expect((await home.ai.data('list_automations', { id })).rule).toMatchObject({
      triggers: [{ id: '0_userdata.0.Haus.Urlaub' }],
      actions: [{ id: '0_userdata.0.Haus.Modus' }],
    });
    const rule = { name: 'Door', triggers: [{ id: 'Haustür', equals: true }], actions: [put('out1', 1)] };
    expect((await home.ai.failure('save_automation', rule)).error).toContain('true means unlock');
  });

  it('is not triggered by its own writes, and a loop of two rules ends', async () => {
    const actions = [put('self', 1), put('self', 2), { wait: '200ms' }, put('out8', 1)];
    await save('Self', { triggers: [{ id: at('self') }], actions });
    await set('self', 5);
    await until('out8', [1]);
    expect(values('self')).toEqual([1, 2]);
    for (const [from, to] of [
      ['ping', 'pong'],
      ['pong', 'ping'],
    ] as const)
      await save(from, { triggers: [{ id: at(from), equals: 1 }], actions: [put(from, 0), put(to, 1)] });
    await set('ping', 1);
    await expect.poll(() => home.iobroker.logText()).toContain('ping: Skipping runs');
    await expect.poll(() => values('pong').filter((value) => value === 1)).toHaveLength(120);
  });
});

describe('editing', () => {
  const rule = { triggers: [{ id: at('h') }], conditions: [{ after: 'sunset' }], actions: [put('b', 1)] };

  it('reads a rule back, keeps what is left out, and notices a hand edit', async () => {
    const id = await save('Küche früh', rule);
    const read = await home.ai.data('list_automations', { id: 'kueche frueh' });
    expect(read.source).toBeUndefined();
    expect(read).toMatchObject({
      id,
      name: 'Küche früh',
      kind: 'rule',
      enabled: true,
      rule: { name: 'Küche früh', ...rule },
    });
    expect(await home.ai.data('save_automation', { id, ...read.rule })).toMatchObject({ started: true });
    expect(await home.ai.failure('save_automation', read.rule)).toMatchObject({ code: 'already_exists' });

    const stored = (await home.db.getObject(id)) as ioBroker.ScriptObject;
    await home.db.setObject(id, { ...stored, common: { ...stored.common, source: `${stored.common.source}log(1);` } });
    const edit = { id, actions: [put('b', 2)] };
    expect((await home.ai.failure('save_automation', edit)).error).toContain('edited by hand');
    expect(await home.ai.data('list_automations', { id })).toMatchObject({ edited: true, source: expect.any(String) });
    await home.ai.data('save_automation', { ...edit, force: true });
    expect((await home.ai.data('list_automations', { id })).rule).toEqual({ ...read.rule, actions: edit.actions });
  });

  it.each([
    [{ triggers: [{ id: at('nope') }] }, 'triggers.0: There is no state'],
    [{ triggers: [{ id: at('a'), at: '6:00' }] }, 'at does not go with id'],
    [{ triggers: [{ id: at('text'), above: 1 }] }, 'never above or below'],
    [{ triggers: [] }, 'at least one trigger'],
    [{ conditions: [{ id: at('a') }] }, 'compares the state with nothing'],
    [{ conditions: [{ id: at('password'), equals: 'x' }] }, 'holds a secret'],
    [{ actions: [{ wait: 5 }] }, 'actions.0: "5" is not a duration'],
    [{ actions: [put('b', 'warm')] }, 'is not a number'],
    [{ actions: [{ target: 'Stehlampe', set: { brightness: '+10', fade: 2 } }] }, 'does not go with a step'],
    [{ actions: [{ id: 'mcp.0.info.connection', value: true }] }, 'never be changed'],
    [{ name: 'Bad_global' }, 'is global'],
    [{ source: 'log(1)' }, 'not both'],
  ])('refuses %j', async (part, message) => {
    expect((await home.ai.failure('save_automation', { name: 'Bad', ...rule, ...part })).error).toContain(message);
    expect(await home.db.getObject('script.js.automations.Bad')).toBeFalsy();
  });

  it('takes source only with allowScripts, and gives its errors by line', async () => {
    const broken = { name: 'Raw', source: 'const a = 1;\n\nmissing();' };
    expect((await home.ai.failure('save_automation', broken)).error).toContain('allowScripts');
    const { id, ...saved } = await coder.data('save_automation', broken);
    const errors = [{ message: expect.stringContaining('missing is not defined'), line: 3 }];
    expect(saved).toMatchObject({ started: false, errors });
    expect(await home.ai.data('list_automations', { id })).toMatchObject({ source: broken.source, errors });
    expect(await coder.data('save_automation', { id, source: 'log(1);\nconst = 2;' })).toMatchObject({
      started: false,
      errors: [{ message: expect.stringContaining('SyntaxError'), line: 2 }],
    });
  });

  it('warns of a script that calls a missing instance, and lists what its source shows', async () => {
    const source = `const input = '${at('a')}';
      on({ id: input, change: 'gt' }, () => sendTo('telegram.0', 'send', 'hello'));
      schedule('0 6 * * *', () => setState('knx.1.pump', true) || sendTo('scenes', 'x', {}));
      schedule({ astro: 'sunset', shift: 10 }, () => setState('${at('b')}', 1));`;
    const { id, warnings } = await coder.data('save_automation', { name: 'Caller', source });
    expect(warnings.filter(({ kind }: any) => kind === 'missing_instance').map(({ message }: any) => message)).toEqual([
      'It calls telegram.0, and there is no such instance.',
      'It calls knx.1, and there is no such instance.',
    ]);
    const { triggers, touches } = await home.ai.data('list_automations', { id });
    expect(triggers.map(({ when }: any) => when)).toEqual([
      'a ändert sich',
      'nach Zeitplan 0 6 * * *',
      'nach Zeitplan sunset 10 min',
    ]);
    expect(touches.map((touched: any) => touched.id)).toEqual(['knx.1.pump', at('b'), 'telegram.0', 'scenes']);
  });

  it('switches a Blockly script but never rewrites it, and leaves global scripts alone', async () => {
    expect(await home.ai.data('save_automation', { id: BLOCKLY, enabled: true })).toMatchObject({ started: true });
    await home.ai.data('save_automation', { id: BLOCKLY, enabled: false });
    expect(await home.value('javascript.0.scriptEnabled.common.Blocks')).toBe(false);
    for (const content of [rule, { source: 'log(1)' }]) {
      const rewrite = (id: string) => coder.failure('save_automation', { id, ...content, force: true });
      expect(await rewrite(BLOCKLY)).toMatchObject({ code: 'unsupported' });
      expect(await rewrite(GLOBAL)).toMatchObject({ code: 'protected' });
    }
    expect(await coder.failure('delete_automation', { id: GLOBAL })).toMatchObject({ code: 'protected' });
    const { automations } = await home.ai.data('list_automations');
    expect(automations).toContainEqual({
      id: BLOCKLY,
      name: 'Blocks',
      kind: 'blockly',
      enabled: false,
      triggers: [],
      touches: [],
    });
    expect(automations).toContainEqual(expect.objectContaining({ id: GLOBAL, global: true }));
  });

  it('saves nothing on a dry run, and can be undone', async () => {
    const id = 'script.js.automations.Trial';
    await home.ai.data('save_automation', { name: 'Trial', ...rule, dry_run: true });
    expect(await home.db.getObject(id)).toBeFalsy();
    await save('Trial', rule);
    await home.ai.data('undo');
    expect(await home.db.getObject(id)).toBeFalsy();
  });

  it('says when the javascript adapter is stopped or missing', async () => {
    await home.iobroker.instance('javascript.0').stop();
    expect(await home.ai.data('save_automation', { name: 'Later', ...rule })).toMatchObject({
      started: false,
      note: expect.stringContaining('javascript.0 is not running'),
    });
    await home.iobroker.instance('javascript.0').remove();
    await expect
      .poll(async () => (await home.ai.data('list_automations', { id: 'Later' })).note)
      .toContain('not exist');
    expect(await home.ai.failure('save_automation', { name: 'Never', ...rule })).toMatchObject({ code: 'unavailable' });
  });
});
