import { beforeAll, describe, expect, it } from 'vitest';
import type { Assistant } from './support/clients.js';
import { stateObject, useHome } from './support/home.js';
import { useRules } from './support/rules.js';

const at = (name: string) => `0_userdata.0.t.${name}`;
const NAMES = 'a b c d e f g h i j k heater1 heater2 heater3 heater4 heater5 out1 out2 out3 gone'.split(' ');
const WASHER = 'zigbee.0.a4c1380000000005.load_power';
const LOCK = 'hm-rpc.0.OEQ0500001.1.STATE';
const put = (name: string, value: unknown) => ({ id: at(name), value });

const home = useHome({
  compact: false,
  adapters: ['javascript', 'scenes', 'history', 'ntfy'],
  objects: NAMES.map((name) => stateObject(at(name))),
  states: Object.fromEntries(NAMES.map((name) => [at(name), { val: 0, ack: true }])),
});
const { save, report, values, writesTo, messages, runs, detail } = useRules(home);
const tryOut = (rule: object) => home.ai.data('save_automation', { name: 'Trial', dry_run: true, ...rule });
const findings = async () =>
  (await home.ai.data('check_system')).findings.filter(({ kind }: any) => kind.startsWith('rule'));
const heating = (input: string, heater: string, wait: object) => ({
  triggers: [{ id: at(input), equals: 1 }],
  actions: [put(heater, 1), wait, put(heater, 0)],
});
let approver: Assistant;
const asked: string[] = [];

beforeAll(async () => {
  approver = await home.connect({
    elicit: ({ message }) => (asked.push(message), { action: 'accept', content: { approve: true } }),
  });
});

describe('a wait', () => {
  it('survives a crash of the javascript adapter, and so do a hold and what was remembered', async () => {
    const thermostat = 'hm-rpc.0.000C2D00000001.1.SET_POINT_TEMPERATURE';
    const ids = [
      await save('Wait', heating('a', 'heater1', { wait: '4s' })),
      await save('Hold', { triggers: [{ id: at('a'), equals: 1, for: '4s' }], actions: [put('out1', 1)] }),
      await save('For', { triggers: [{ id: at('a'), equals: 1 }], actions: [{ ...put('heater2', 5), for: '4s' }] }),
      await save('Remember', {
        triggers: [{ id: at('a'), equals: 1 }],
        actions: [
          { remember: 'Thermostat Küche' },
          { target: 'Thermostat Küche', set: { temperature: 12 } },
          { wait_until: { id: at('b'), equals: 1 } },
          { restore: true },
        ],
      }),
    ];
    await report(at('a'), 1);
    for (const id of ids) await expect.poll(async () => (await detail(id)).pending).toBeDefined();
    await expect.poll(() => values(thermostat)).toEqual([12]);
    await home.iobroker.instance('javascript.0').kill();
    await report(at('b'), 1);
    await home.iobroker.instance('javascript.0').start();
    await expect
      .poll(() => ['heater1', 'heater2', 'out1'].map((name) => values(at(name))))
      .toEqual([[1, 0], [5, 0], [1]]);
    await expect.poll(() => values(thermostat)).toEqual([12, 20]);
  });

  it('goes on with its old actions after an edit, which says so', async () => {
    const id = await save('Edited', heating('c', 'heater3', { wait_until: { id: at('d'), equals: 1 }, timeout: '1h' }));
    await report(at('c'), 1);
    await runs(id, ['waiting']);
    expect(await home.ai.data('save_automation', { id, actions: [put('out2', 7)] })).toMatchObject({
      pending: [
        {
          what: expect.stringContaining('1 Stunde warten'),
          until: expect.any(String),
          next: ['heater3: auf 0 setzen'],
        },
      ],
      pendingNote: expect.stringContaining('old actions'),
    });
    await report(at('d'), 1);
    await expect.poll(() => values(at('heater3'))).toEqual([1, 0]);
    expect(values(at('out2'))).toEqual([]);
  });

  it('is named when the rule is disabled or deleted, and a new rule of that name does not inherit it', async () => {
    const rule = {
      triggers: [{ id: at('e') }],
      actions: [
        { ...put('heater5', 3), for: '1h' },
        put('heater4', 1),
        { wait_until: { id: at('f'), equals: 1 } },
        put('heater4', 0),
      ],
    };
    const id = await save('Disabled', rule);
    await report(at('e'), 1);
    await runs(id, ['waiting']);
    const { pending } = await home.ai.data('save_automation', { id, enabled: false });
    expect(pending).toMatchObject([{ next: ['heater4: auf 0 setzen'] }, { what: 'heater5 wiederherstellen' }]);
    await expect.poll(() => values(at('heater5'))).toEqual([3, 0]);
    await report(at('f'), 1);
    await home.ai.data('save_automation', { id, enabled: true });
    await expect.poll(() => values(at('heater4'))).toEqual([1, 0]);

    await report(at('f'), 0);
    await report(at('e'), 2);
    await runs(id, ['done', 'waiting']);
    expect((await home.ai.data('delete_automation', { id })).pendingNote).toContain('will not happen');
    await expect.poll(() => values(at('heater5'))).toEqual([3, 0, 3, 0]);
    await save('Disabled', rule);
    await runs(id, []);
  });
});

describe('a pause', () => {
  it('lets triggers pass until its time', async () => {
    const id = await save('Paused', { triggers: [{ id: at('g') }], actions: [put('out3', 1)] });
    expect(await home.ai.data('save_automation', { id, paused_until: 'Montag 8:00' })).toMatchObject({
      pausedUntil: expect.stringContaining('T08:00:00'),
    });
    await report(at('g'), 1);
    await runs(id, ['paused']);
    expect((await home.ai.data('save_automation', { id, description: 'Still paused' })).pausedUntil).toBeDefined();
    await home.ai.data('save_automation', { id, enabled: true });
    await report(at('g'), 2);
    await runs(id, ['paused', 'done']);
  });

  it('switches another script off, and on again by a timer', async () => {
    const id = 'script.js.common.Flurlicht';
    await home.ai.data('save_automation', { id, paused_until: 'tomorrow' });
    expect(await home.ai.data('save_automation', { id, paused_until: '+3s' })).toMatchObject({ enabled: false });
    await expect.poll(async () => (await detail(id)).enabled).toBe(true);
    await expect.poll(async () => (await home.ai.data('list_automations')).timers).toEqual([]);
  });
});

describe('a dry run', () => {
  it("gives the rule in the home's language, and no JavaScript", async () => {
    const preview = await tryOut({
      triggers: [
        { type: 'window', measure: 'open', equals: true, for: '15min' },
        { at: 'sunset', offset: '-30min', day_of_month: 'last' },
      ],
      conditions: [
        { any: [{ target: 'Outdoor', measure: 'temperature', below: '9,5' }, { after: '22:00' }] },
        { from: '1 December', to: '6.1.' },
      ],
      actions: [
        {
          if: { id: 'Urlaub', equals: true },
          then: { notify: '{device} ist offen' },
          else: { target: 'Flurlicht', set: { power: true }, for: '5min' },
        },
      ],
    });
    expect(preview.inWords.split('\n')).toEqual([
      'Wenn:',
      '- Küchenfenster, Schlafzimmerfenster oder Badfenster meldet „offen“, 15 Minuten lang',
      '- oder 30 Minuten vor Sonnenuntergang, am letzten Tag des Monats',
      'Nur wenn:',
      '- Temperatur von Außenfühler ist unter 9,5 °C oder zwischen 22:00 und 24:00',
      '- und vom 1. Dezember bis 6. Januar',
      'Dann:',
      '- falls gilt: Urlaub ist wahr:',
      '  - Nachricht an familie über ntfy.0: „{device} ist offen“',
      '- sonst:',
      '  - Flurlicht: einschalten, für 5 Minuten, dann zurück',
    ]);
    expect(JSON.stringify(preview)).not.toMatch(/const |=>|\/\/ /);
  });

  it('warns of a loop through a device and a scene, and of a fight, but not of rules that take turns', async () => {
    const blind = (position: number) => [{ target: 'Rollladen Kinderzimmer', set: { position } }];
    const there = await save('Hin', {
      triggers: [{ target: 'Büro Licht', equals: true }],
      actions: [{ scene: 'Fernsehabend' }],
    });
    const back = (equals: number) => ({
      triggers: [{ target: 'Rollladen Wohnzimmer', equals }],
      actions: [{ target: 'Büro Licht', set: { power: true } }],
    });
    expect((await tryOut(back(0))).warnings).toMatchObject([
      { kind: 'loop', with: ['scene.0.Fernsehabend', there].toReversed() },
    ]);
    expect((await tryOut(back(100))).warnings).toBeUndefined();

    const warm = { target: 'Außenfühler', measure: 'temperature' };
    const shade = await save('Schatten', { triggers: [{ ...warm, above: 25 }], actions: blind(20) });
    expect((await tryOut({ triggers: [{ ...warm, above: 20 }], actions: blind(100) })).warnings).toMatchObject([
      { kind: 'fight', with: [shade] },
    ]);
    expect((await tryOut({ triggers: [{ ...warm, below: 22 }], actions: blind(100) })).warnings).toBeUndefined();
    expect((await tryOut({ triggers: [{ ...warm, above: 20 }], actions: blind(20) })).warnings).toBeUndefined();
  });

  it('replays a week of history, and writes nothing', async () => {
    const washed = (hold: string, conditions: object[] = []) =>
      tryOut({
        triggers: [{ target: 'Waschmaschine', measure: 'power', below: 5, for: hold }],
        conditions,
        actions: [{ notify: '{device} fertig' }, { target: 'Flurlicht', set: { power: true } }],
        replay: '-7d',
      });
    const ends = home.demo.history[WASHER]!.slice(1).filter(({ val }) => val === 0);
    let replay: any;
    expect(await home.writesDuring(async () => ({ replay } = await washed('20min')))).toEqual({});
    expect(replay.runs.map(({ time }: any) => Date.parse(time))).toEqual(ends.map(({ ts }) => ts + 20 * 60_000));
    expect(replay).toMatchObject({ total: 2, notLogged: [] });
    expect(replay.runs[0].actions).toMatchObject([
      { text: 'Waschmaschine fertig' },
      { writes: [{ id: 'hm-rpc.0.OEQ0100002.1.STATE', value: true }] },
    ]);
    expect(messages('fertig')).toEqual([]);
    // The soak would pass for the end.
    expect((await washed('5min')).replay.total).toBe(4);

    expect((await washed('20min', [{ id: 'Urlaub', equals: true }])).replay).toMatchObject({
      total: 2,
      runs: [{ assumes: ['Urlaub ist wahr'] }, {}],
      notLogged: [{ id: '0_userdata.0.Haus.Urlaub' }],
    });
    expect((await washed('20min', [{ after: '18:00' }])).replay).toMatchObject({
      total: 0,
      heldBack: { 'zwischen 18:00 und 24:00': 2 },
    });
  });
});

describe('looking back', () => {
  it('lists what triggers and what is touched, and names the trigger behind a value', async () => {
    const id = await save('Warum', {
      triggers: [{ id: at('h'), above: 3 }, { at: '3:33' }],
      actions: [{ target: 'Kellerlicht', set: { power: true } }],
    });
    const { automations, scenes } = await home.ai.data('list_automations');
    expect(automations.find((one: any) => one.id === id)).toMatchObject({
      triggers: [{ when: 'h ist über 3', ids: [at('h')] }, { when: 'um 03:33' }],
      touches: [{ name: 'Kellerlicht' }],
    });
    expect(automations.find(({ name }: any) => name === 'Flurlicht')).toMatchObject({
      triggers: [{ ids: ['zigbee.0.00158d0000000011.occupancy'] }],
      touches: [{ name: 'Flurlicht' }],
    });
    expect(scenes).toMatchObject([{ name: 'Fernsehabend', triggers: [], touches: [{ name: 'Stehlampe' }, {}, {}] }]);
    await report(at('h'), 4);
    await runs(id, ['done']);
    await expect
      .poll(async () => (await home.ai.data('explain_state', { id: 'Kellerlicht' })).cause?.script)
      .toEqual({ id, name: 'Warum', trigger: 'h ist über 3' });
  });

  it('keeps the last 20 runs, in a state that no tool shows or changes', async () => {
    const id = await save('Oft', {
      triggers: [{ id: at('i') }],
      conditions: [{ id: at('i'), above: 100 }],
      actions: [put('out3', 2)],
    });
    for (let value = 1; value <= 25; value++) await report(at('i'), value);
    await expect.poll(async () => (await detail(id)).runs[0]?.value).toBe('25');
    expect((await detail(id)).runs.map(({ stoppedBy }: any) => stoppedBy.value)).toEqual(
      Array.from({ length: 20 }, (_, index) => `i: ${25 - index}`),
    );
    const memory = 'javascript.0.ruleMemory.automations.Oft';
    expect(await home.ai.text('get_states', { ids: [memory] })).toContain('********');
    for (const [tool, args] of [
      ['set_state', { value: '{}' }],
      ['set_state', { value: '{}', options: { ack: true } }],
      ['set_object', { obj: { common: { write: true } } }],
      ['delete_object', {}],
    ] as const)
      expect(await home.ai.failure(tool, { id: memory, ...args }), tool).toMatchObject({ code: 'protected' });
  });

  it('reports a changed group, a device that is gone and a rule that fails, until it is saved again', async () => {
    const id = await save('Küche aus', {
      triggers: [{ id: at('j') }],
      actions: [{ room: 'Küche', type: 'light', set: { power: false } }],
    });
    expect(await findings()).toEqual([]);
    await home.ai.data('organize_objects', { targets: ['Kellerlicht'], add_rooms: ['Küche'] });
    expect(await findings()).toMatchObject([
      { kind: 'rule_group_changed', subject: id, message: expect.stringContaining('Kellerlicht has joined') },
    ]);
    await home.ai.data('save_automation', { id });
    expect(await findings()).toEqual([]);

    await home.ai.data('delete_object', { id: 'hue.0.Esstisch', recursive: true, force: true });
    expect(await findings()).toMatchObject([
      { kind: 'rule_devices_gone', message: expect.stringContaining('hue.0.Esstisch.on') },
    ]);
    await report(at('j'), 1);
    await expect
      .poll(async () => (await findings()).map(({ kind }: any) => kind))
      .toEqual(['rule_devices_gone', 'rule_failing']);
    expect(writesTo('zigbee.0.a4c1380000000001.state')).toMatchObject([{ val: false }]);
    await home.ai.data('save_automation', { id });
    expect(await findings()).toEqual([]);
  });
});

describe('run_automation', () => {
  it('runs the actions through the gate, and leaves what follows a wait to the script', async () => {
    const id = await save('Jetzt', {
      triggers: [{ type: 'window', equals: true }],
      conditions: [{ id: 'Urlaub', equals: true }],
      actions: [
        { room: '{room}', type: 'thermostat', set: { temperature: 15 }, for: '1s' },
        { notify: 'Von Hand: {device}' },
        { wait: '1s' },
        put('gone', 9),
      ],
    });
    expect(await home.ai.failure('run_automation', { id })).toMatchObject({ code: 'ambiguous' });
    const call = { id: 'Jetzt', device: 'Badfenster' };
    expect(await home.writesDuring(() => home.ai.data('run_automation', { ...call, dry_run: true }))).toEqual({});
    const thermostat = 'hm-rpc.0.000C2D00000003.1.SET_POINT_TEMPERATURE';
    expect(await home.ai.data('run_automation', call)).toMatchObject({
      allConfirmed: true,
      writes: [{ id: thermostat, value: 15, status: 'confirmed' }],
      messages: [{ status: 'sent' }],
      pending: [{ next: ['gone: auf 9 setzen'] }, {}],
    });
    expect(messages('Von Hand')).toEqual(['Von Hand: Badfenster']);
    expect(await runs(id, ['done'])).toMatchObject([{ trigger: 'von admin gestartet' }]);
    await expect.poll(() => [values(thermostat), values(at('gone'))]).toEqual([[23], [9]]);
    expect((await home.ai.data('list_actions', { limit: 1 })).actions).toMatchObject([{ tool: 'run_automation' }]);

    await home.ai.data('save_automation', { id, enabled: false });
    expect(
      await home.writesDuring(async () =>
        expect((await home.ai.failure('run_automation', call)).error).toContain('switched off'),
      ),
    ).toEqual({});
    expect(await home.ai.failure('run_automation', { id: 'Flurlicht' })).toMatchObject({ code: 'unsupported' });
  });

  it.each([
    ['at once', []],
    ['after a wait', [{ wait: '100ms' }]],
    ['in a branch', [{ wait_until: { id: at('k'), equals: 5 }, timeout: '100ms' }]],
  ])('asks before it unlocks %s', async (name, before) => {
    await report(LOCK, false);
    const rule = {
      name,
      triggers: [{ at: '3:00' }],
      actions: [...before, { target: 'Haustür', set: { locked: false } }],
    };
    expect(await home.ai.failure('save_automation', rule)).toMatchObject({ code: 'approval_required' });
    const { id } = await approver.data('save_automation', rule);
    expect(await home.ai.failure('run_automation', { id })).toMatchObject({ code: 'approval_required' });
    expect(await home.value(LOCK)).toBe(false);
    await approver.data('run_automation', { id });
    expect(asked.at(-1)).toContain('entriegeln');
    await expect.poll(() => home.db.getState(LOCK)).toMatchObject({ val: true, ack: true });
    if (name === 'in a branch')
      expect(await home.ai.failure('set_state', { id: at('k'), value: 5 })).toMatchObject({
        code: 'approval_required',
      });
  });
});
