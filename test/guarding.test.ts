import { beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { type Assistant, ERAS } from './support/clients.js';
import { CookieJar } from './support/cookie-jar.js';
import { stateObject, useHome } from './support/home.js';
import { EventStream, INITIALIZE, JSON_HEADERS, open, post, rpc, send } from './support/http.js';

const LOCK = 'hm-rpc.0.OEQ0500001.1.STATE';
const LATCH = 'hm-rpc.0.OEQ0500001.1.OPEN';
const GATE = 'mqtt.0.garage_door.open';
const PC = 'shelly.0.SHPLG-S#6B10F3#1.Relay0.Switch';
const LIGHT = 'hm-rpc.0.OEQ0100002.1.STATE';
const SECRET = 'zigbee.0.00124b0000000021.temperature';
const HIDDEN_SWITCH = 'zigbee.0.a4c1380000000002.state';
// Ids, names and a value that only the bedroom has.
const GIVEAWAY = /00124b0000000021|a4c1380000000002|OEQ0200002|Nachttisch|Schlafzimmer|Bedroom|18\.765/;

const scene = (key: string, id: string, enabled = true) =>
  stateObject(
    `scene.0.${key}`,
    { type: 'boolean', role: 'scene.state', enabled, engine: 'system.adapter.scenes.0' },
    { native: { members: [{ id, setIfTrue: true }] } },
  );
const script = (key: string, id: string) =>
  ({
    _id: `script.js.common.${key}`,
    type: 'script',
    common: {
      name: key,
      enabled: false,
      engine: 'system.adapter.javascript.0',
      engineType: 'Javascript/js',
      source: `setState('${id}', true);`,
    },
    native: {},
  }) as ioBroker.Object;

const home = useHome(
  {
    adapters: ['history', 'scenes', 'javascript'],
    objects: [
      stateObject('alias.0.harmless', { type: 'boolean', alias: { id: LOCK } }),
      stateObject('alias.0.peek', { alias: { id: SECRET } }),
      stateObject('alias.0.pc', { type: 'boolean', alias: { id: PC } }),
      stateObject('0_userdata.0.Alarmanlage', { type: 'boolean' }),
      stateObject('0_userdata.0.chart', {}, { native: { lines: [{ id: SECRET }] } }),
      scene('home', LOCK),
      scene('nested', 'scene.0.home'),
      scene('shifting', LIGHT),
      scene('night', HIDDEN_SWITCH),
      scene('dormant', LOCK, false),
      scene('starter', 'javascript.0.scriptEnabled.common.unlock'),
      stateObject(
        'scene.0.favourites',
        { type: 'boolean' },
        {
          native: {
            members: [
              {
                enums: { rooms: ['enum.rooms.garden'], funcs: [], others: ['enum.favorites.doors'], exclude: [] },
                setIfTrue: true,
              },
            ],
          },
        },
      ),
      { _id: 'enum.favorites.doors', type: 'enum', common: { name: 'Doors', members: [LOCK] }, native: {} },
      { _id: 'enum.rooms.vault', type: 'enum', common: { name: 'Vault', members: ['safe.0.box.heater'] }, native: {} },
      { _id: 'safe.0.box', type: 'device', common: { name: 'Box' }, native: {} },
      stateObject('safe.0.box.heater'),
      stateObject('safe.0.box.fan'),
      stateObject('0_userdata.0.Soll°C'),
      script('kept', '0_userdata.0.chart'),
      script('free', '0_userdata.0.chart'),
      script('unlock', LOCK),
      script('spy', SECRET),
    ],
  },
  {
    allowObjectChange: true,
    hidden: ['enum.rooms.upper.bedroom'],
    readOnly: ['Shelly.0.SHPLG-S#6B10F3#1', 'script.js.common.kept'],
    guarded: ['heat.0.*', 'enum.rooms.vau*'],
  },
);

beforeAll(async () => {
  await home.iobroker.addUser('owner', 'Secret123', ['administrator']);
  await home.iobroker.addUser('visitor', 'Secret123', ['user']);
});
beforeEach(() => home.db.setState(LOCK, { val: false, ack: true }));

const unlock = { target: 'Haustür', set: { locked: false } };

async function visit(url: string, username = 'owner') {
  const jar = new CookieJar();
  return { jar, page: await jar.submit(await jar.visit(url), { username, password: 'Secret123' }) };
}

async function approve(url: string, answer = 'approve') {
  const { jar, page } = await visit(url);
  return jar.submit(page, { answer });
}

async function clientWithToken(name: string) {
  const api = { headers: { authorization: `Basic ${btoa('owner:Secret123')}`, 'content-type': 'application/json' } };
  const { json } = await send(`${home.mcp.url}/api/tokens`, { ...api, method: 'POST', body: JSON.stringify({ name }) });
  return {
    ai: await home.connect({ headers: { authorization: `Bearer ${json.token}` } }),
    revoke: () => send(`${home.mcp.url}/api/tokens/${json.id}`, { ...api, method: 'DELETE' }),
  };
}

describe('guarded things', () => {
  it.each([
    ['the lock by name', 'control_device', unlock],
    ['its latch', 'set_state', { id: LATCH, value: true }],
    [
      'the garage door',
      'set_states',
      {
        states: [
          { id: LIGHT, value: true },
          { id: GATE, value: true },
        ],
      },
    ],
    ['an alarm system', 'set_state', { id: '0_userdata.0.Alarmanlage', value: false }],
    ['what the owner added', 'set_state', { id: 'heat.0.Ausgänge.Pumpe 1', value: false }],
    ['an alias', 'set_state', { id: 'alias.0.harmless', value: true }],
    ['a scene', 'run_scene', { scene: 'home' }],
    ['a scene in a scene', 'set_state', { id: 'scene.0.nested', value: true }],
    ['a scene of further enums', 'set_state', { id: 'scene.0.favourites', value: true }],
    ['a scene that starts a script', 'run_scene', { scene: 'starter' }],
    ['enabling a scene', 'set_object', { id: 'scene.0.dormant', obj: { common: { enabled: true } } }],
    ['a timer', 'control_device', { ...unlock, delay_seconds: 1 }],
    ['a rule', 'save_automation', { name: 'Open up', triggers: [{ at: '7:00' }], actions: [unlock] }],
    ['a new scene', 'create_scene', { name: 'x', members: [{ id: LOCK, value: true }] }],
    [
      'a new alias',
      'set_object',
      { id: 'alias.0.new', obj: { type: 'state', common: { type: 'boolean', alias: { id: LOCK } } } },
    ],
    ['disguising it', 'set_object', { id: LOCK, obj: { common: { role: 'switch' } } }],
    ['deleting it, to create it anew', 'delete_object', { id: LOCK }],
    ['starting a script', 'set_object', { id: 'script.js.common.unlock', obj: { common: { enabled: true } } }],
    ['starting it by its state', 'set_state', { id: 'javascript.0.scriptEnabled.common.unlock', value: true }],
  ])('needs approval for %s', async (_way, tool, args) => {
    const writes = await home.writesDuring(async () => {
      expect(await home.ai.failure(tool, args)).toMatchObject({
        code: 'approval_required',
        approvalUrl: expect.stringContaining('/approvals/'),
      });
    });
    expect(writes).toEqual({});
    expect((await home.ai.data(tool, { ...args, dry_run: true })).needsApproval).toHaveLength(1);
  });

  it('takes an approval from a signed-in person, for that exact change, once', async () => {
    const { approvalUrl } = await home.ai.failure('control_device', unlock);
    expect((await send(approvalUrl, { method: 'POST', body: 'answer=approve' })).status).toBe(303);
    expect((await visit(approvalUrl, 'visitor')).page.status).toBe(403);
    expect((await home.ai.failure('control_device', unlock)).code).toBe('approval_required');
    expect((await approve(approvalUrl)).text).toMatch(/Front door.*unlock[^]*Approved/);

    expect((await home.ai.failure('set_state', { id: LATCH, value: true })).code).toBe('approval_required');
    const outcomes = await Promise.all([1, 2].map(() => home.ai.call('control_device', unlock)));
    expect(outcomes.map(({ ok }) => ok).sort()).toEqual([false, true]);
    expect(await home.value(LOCK)).toBe(true);
    expect((await home.ai.data('list_actions', { outcome: 'done' })).actions[0].approvedBy).toBe('system.user.owner');
    await home.ai.data('undo');
    expect(await home.value(LOCK)).toBe(false);
  });

  it('shows every write that an approval covers, and what a scene does to the lock', async () => {
    const shown = async (tool: string, args: object) =>
      (await home.ai.data(tool, { ...args, dry_run: true })).needsApproval;
    const states = [true, false, true].map((value) => ({ id: LOCK, value }));
    expect((await shown('set_states', { states })).map((line: string) => line.split(' → ')[1])).toEqual([
      'unlock',
      'lock',
      'unlock',
    ]);
    expect(await shown('run_scene', { scene: 'home' })).toEqual([expect.stringMatching(/Front door → unlock$/)]);
    expect(await shown('control_device', { ...unlock, at: 'in 10 min' })).toEqual([
      expect.stringMatching(/^In 10 min: /),
    ]);
  });

  it('passes on a refusal', async () => {
    const args = { id: GATE, value: true };
    await approve((await home.ai.failure('set_state', args)).approvalUrl, 'decline');
    expect((await home.ai.failure('set_state', args)).code).toBe('declined');
  });

  it('gives no approval to another token of the same name', async () => {
    const first = await clientWithToken('twin');
    await approve((await first.ai.failure('control_device', unlock)).approvalUrl);
    await first.revoke();
    expect((await (await clientWithToken('twin')).ai.failure('control_device', unlock)).code).toBe('approval_required');
  });

  it('withdraws the question of a cancelled call, and takes no answer to it', async () => {
    const url = `${home.mcp.url}/mcp`;
    const greeting = rpc('initialize', { ...INITIALIZE.params, capabilities: { elicitation: {} } });
    const session = { 'mcp-session-id': String((await post(url, greeting)).headers['mcp-session-id']) };
    const headers = { ...JSON_HEADERS, ...session };
    const updates = new EventStream(await open(url, { headers }));
    const body = JSON.stringify(rpc('tools/call', { name: 'set_state', arguments: { id: LATCH, value: true } }));
    const writes = await home.writesDuring(async () => {
      const call = new EventStream(await open(url, { method: 'POST', headers, body }));
      await expect.poll(() => call.text).toContain('elicitation/create');
      const { id } = JSON.parse(/^data: (.+)$/m.exec(call.text)![1]!);
      await post(url, { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 1 } }, session);
      await expect.poll(() => call.isClosed).toBe(true);
      expect(call.text).toContain('notifications/cancelled');
      await post(url, { jsonrpc: '2.0', id, result: { action: 'accept', content: { approve: true } } }, session);
      expect((await home.ai.failure('set_state', { id: LATCH, value: true })).code).toBe('approval_required');
    });
    updates.cut();
    expect(writes).toEqual({});
  });

  it.each(ERAS)('asks by elicitation with %s', async (era) => {
    const answers = [
      { action: 'decline' },
      { action: 'accept', content: { approve: false } },
      { action: 'cancel' },
      { action: 'accept', content: { approve: true } },
    ];
    const questions: string[] = [];
    const ai = await home.connect({ era, elicit: ({ message }) => answers[questions.push(message) - 1] });
    for (const code of ['declined', 'declined', 'approval_required'])
      expect((await ai.failure('control_device', unlock)).code).toBe(code);
    expect(await home.value(LOCK)).toBe(false);
    expect(await ai.data('control_device', unlock)).toMatchObject({ allConfirmed: true });
    expect(questions.at(-1)).toMatch(/Haustür.*entriegeln/);
  });
});

describe('read-only things', () => {
  it.each([
    ['set_state', { id: PC, value: false }],
    ['set_state', { id: 'alias.0.pc', value: false }],
    ['control_device', { target: 'PC Steckdose', set: { power: false } }],
    ['delete_object', { id: PC }],
    ['set_state', { id: 'javascript.0.scriptEnabled.common.kept', value: true }],
    [
      'set_object',
      {
        id: 'alias.0.default',
        obj: {
          type: 'state',
          common: {
            type: 'boolean',
            write: false,
            def: false,
            alias: { id: { read: '0_userdata.0.chart', write: PC } },
          },
        },
      },
    ],
    ['save_automation', { name: 'PC off', triggers: [{ at: '7:00' }], actions: [{ id: PC, value: false }] }],
  ])('refuses %s %j', async (tool, args) => {
    expect((await home.ai.failure(tool, args)).code).toBe('read_only');
  });

  it.each([
    [
      'emptying a room that a pattern lists',
      'set_object',
      { id: 'enum.rooms.vault', obj: { common: { members: [] } } },
    ],
    [
      'assigning a part elsewhere',
      'set_object',
      { id: 'enum.rooms.shed', obj: { type: 'enum', common: { name: 'Shed', members: ['safe.0.box.fan'] } } },
    ],
    [
      'pointing a script switch at a user',
      'set_object',
      { id: 'javascript.0.scriptEnabled.common.free', obj: { native: { script: 'system.user.owner' } } },
    ],
    ['an id that ioBroker would rewrite', 'set_state', { id: '0_userdata.0.Soll°C', value: 1 }],
  ])('refuses %s', async (_way, tool, args) => {
    expect((await home.ai.failure(tool, args)).code).toBe('protected');
  });
});

it("takes back a script's switch by a command, so that the script really stops", async () => {
  const isEnabled = async () => (await home.db.getObject('script.js.common.free'))?.common.enabled;
  await home.ai.data('set_state', { id: 'javascript.0.scriptEnabled.common.free', value: true });
  await expect.poll(isEnabled).toBe(true);
  await home.ai.data('undo');
  await expect.poll(isEnabled).toBe(false);
});

/** Arguments for any tool, present or future, that point each of its texts at `subject`. */
function aimedAt(subject: string, schema: any, key = ''): unknown {
  const shape = schema.anyOf?.find(({ type }: any) => type === 'boolean') ?? schema.anyOf?.[0] ?? schema;
  if (shape.enum) return shape.default ?? shape.enum[0];
  if (shape.type === 'string') return key === 'host' ? '127.0.0.1' : subject;
  if (shape.type === 'array') return [aimedAt(subject, shape.items, key)];
  if (shape.type !== 'object') return shape.type === 'boolean' ? true : 1;
  const fields = Object.entries<any>(shape.properties ?? {}).filter(([name]) => shape.required?.includes(name));
  return Object.fromEntries(fields.map(([name, field]) => [name, aimedAt(subject, field, name)]));
}

async function everyCall(ai: Assistant, subjects: string[]) {
  const calls: [string, Record<string, unknown>][] = [];
  for (const { name, inputSchema } of await ai.tools()) {
    for (const subject of subjects) {
      const required = aimedAt(subject, inputSchema) as Record<string, unknown>;
      const optional = Object.entries<any>(inputSchema.properties ?? {}).filter(
        ([key, { type }]) => !(key in required) && ['string', 'array'].includes(type),
      );
      const variants = [
        required,
        ...optional.map(([key, field]) => ({ ...required, [key]: aimedAt(subject, field, key) })),
      ];
      for (const args of variants) {
        if ('set' in args)
          for (const set of [{ power: true }, { locked: false }, { position: 100 }])
            calls.push([name, { ...args, set }]);
        else calls.push([name, args]);
      }
    }
  }
  return [...new Map(calls.map((call) => [JSON.stringify(call), call])).values()];
}

describe('every registered tool and resource', () => {
  it('reveals nothing hidden', async () => {
    await home.db.setState(SECRET, { val: 18.765, ack: true });
    await home.db.writeFile('0_userdata.0', 'view.json', JSON.stringify({ oid: SECRET }));
    await home.ai.data('write_log', { message: `Reading ${SECRET}: 18.765` });
    const subjects = [
      SECRET,
      'zigbee.0.00124b000000002',
      'zigbee.*',
      'Schlafzimmer',
      'Obergeschoss',
      'alias.0.peek',
      'scene.0.night',
      'script.js.common.spy',
      'enum.functions.climate',
      '0_userdata.0.chart',
      '0_userdata.0/view.json',
      '',
    ];
    const readers = new Set(
      (await home.ai.tools()).filter(({ annotations }) => annotations?.readOnlyHint).map(({ name }) => name),
    );
    const leaks: unknown[] = [];
    const inspect = (what: unknown, text: string, typed: string[]) => {
      const answer = typed.reduce((rest, subject) => rest.replaceAll(subject, ''), text);
      if (GIVEAWAY.test(answer))
        leaks.push([what, answer.slice(Math.max(0, answer.search(GIVEAWAY) - 150)).slice(0, 300)]);
    };
    // The SDK's client collects an abort listener for each request, so each tool gets a new one.
    const clients: Record<string, Assistant> = {};
    for (const [tool, args] of await everyCall(home.ai, subjects)) {
      const ai = (clients[tool] ??= await home.connect());
      const sent = readers.has(tool) ? args : { ...args, dry_run: true };
      inspect(
        [tool, args],
        await ai.text(tool, sent),
        subjects.filter((subject) => subject && JSON.stringify(args).includes(`"${subject}"`)),
      );
    }
    const { client } = home.ai;
    const listed = (await client.listResources()).resources;
    inspect('resources', JSON.stringify(listed), []);
    for (const { uri } of listed) inspect(uri, JSON.stringify(await home.ai.read(uri)), []);
    for (const { uriTemplate } of (await client.listResourceTemplates()).resourceTemplates) {
      for (const subject of [...subjects, 'all']) {
        const uri = uriTemplate.replace(/{.*}/, subject);
        inspect(uri, JSON.stringify(await home.ai.read(uri).catch(({ message }) => message)), [subject]);
        const completion = await client.complete({
          ref: { type: 'ref/resource', uri: uriTemplate },
          argument: { name: 'id', value: subject },
        });
        inspect(['complete', uri], JSON.stringify(completion), []);
      }
    }
    expect(leaks).toEqual([]);
    for (const id of [SECRET, 'alias.0.peek'])
      await expect(home.ai.subscribe(`iobstate://${id}`)).rejects.toThrow(/no state/);
    expect(
      (await home.ai.failure('organize_objects', { targets: LIGHT, add_rooms: 'Schlafzimmer', create: false })).code,
    ).toBe('not_found');
  });

  it('writes nothing guarded or hidden', async () => {
    const subjects = [
      LOCK,
      LATCH,
      GATE,
      'Haustür',
      'lock',
      'Sicherheit',
      'alias.0.harmless',
      'scene.0.home',
      'scene.0.nested',
      'scene.0.night',
      HIDDEN_SWITCH,
    ];
    const changers = new Set(
      (await home.ai.tools()).filter(({ annotations }) => !annotations?.readOnlyHint).map(({ name }) => name),
    );
    const commanded: string[] = [];
    const off = home.db.onStateChange((id, state) => {
      if (state && !state.ack) commanded.push(id);
    });
    await home.writesDuring(async () => {
      for (const [tool, args] of await everyCall(home.ai, subjects))
        if (changers.has(tool) && tool !== 'undo') await home.ai.call(tool, args);
      await home.ai.data('set_state', { id: LIGHT, value: true });
    });
    off();
    expect(commanded).toContain(LIGHT);
    expect(commanded.filter((id) => [LOCK, LATCH, GATE, HIDDEN_SWITCH].includes(id))).toEqual([]);
  });
});

describe('timers', () => {
  const later = (value: boolean, delay_seconds: number) => ({
    target: 'Kellerlicht',
    set: { power: value },
    delay_seconds,
  });
  const CELLAR = 'shelly.0.SHSW-1#058A42#1.Relay0.Switch';
  const fired = async (ai: Assistant) =>
    (await ai.data('list_actions', { query: 'timer)' })).actions.filter(({ tool }: any) => tool.endsWith('(timer)'));

  it('fires an approved one without asking again', async () => {
    const args = { ...unlock, delay_seconds: 1 };
    await approve((await home.ai.failure('control_device', args)).approvalUrl);
    expect((await home.ai.failure('control_device', unlock)).code).toBe('approval_required');
    expect((await home.ai.data('control_device', args)).timer).toMatchObject({
      status: 'pending',
      label: expect.stringContaining('Haustür'),
    });
    await expect.poll(() => home.value(LOCK)).toBe(true);
  });

  it('is listed, and taken back by undo and by delete_automation', async () => {
    const { timer } = await home.ai.data('control_device', { ...later(true, 0), at: 'morgen 7:30' });
    await home.ai.data('run_scene', { scene: 'Fernsehabend', delay_seconds: 600 });
    await home.ai.data('undo');
    expect((await home.ai.data('list_automations')).timers).toEqual([
      { ...timer, at: expect.stringContaining('T07:30:00') },
    ]);
    await home.ai.data('delete_automation', { id: timer.id });
    expect((await home.ai.data('list_automations')).timers).toEqual([]);
    expect((await home.ai.failure('control_device', { ...later(true, 0), at: 'gestern 7:30' })).error).toMatch(
      /has passed/,
    );
  });

  it('checks rights again when it fires', async () => {
    const { ai, revoke } = await clientWithToken('temporary');
    await ai.data('control_device', later(true, 2));
    await revoke();
    await expect
      .poll(async () => (await fired(home.ai))[0])
      .toMatchObject({ client: 'temporary', outcome: 'refused', error: expect.stringMatching(/revoked/) });
    expect(await home.value(CELLAR)).toBe(false);
  });

  it('does not fire where it has come to reach something guarded', async () => {
    await home.ai.data('run_scene', { scene: 'shifting', delay_seconds: 3 });
    await home.db.setObject('scene.0.shifting', scene('shifting', LOCK));
    await expect
      .poll(async () => (await fired(home.ai))[0])
      .toMatchObject({ outcome: 'refused', error: expect.stringMatching(/not approved/) });
    expect(await home.value(LOCK)).toBe(false);
  });

  it('does not fire once sign-in is required', async () => {
    await home.ai.data('control_device', later(true, 3));
    await home.mcp.stop();
    await home.mcp.start({}, { auth: true });
    await expect.poll(() => home.iobroker.logText()).toMatch(/did not fire[^]*did not fire: The access with which/);
    await home.mcp.stop();
    await home.mcp.start({}, { auth: false });
    home.ai = await home.connect();
    expect(await home.value(CELLAR)).toBe(false);
  });
});
