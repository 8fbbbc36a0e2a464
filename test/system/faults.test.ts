import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { Transform } from 'node:stream';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { LIMITS } from '../../src/common/limits.js';
import { startDemoHome } from '../../src/demo/demo-home.js';
import { type Assistant, ERAS } from '../support/clients.js';
import { stateObject, TestHome } from '../support/home.js';
import { JSON_HEADERS, newSession, post, rpc, send, statelessRequest, subscriber } from '../support/http.js';
import { postForm } from '../support/oauth.js';

const T = '0_userdata.0.faults';
const HEAP_MB = 192;
const SLOW = { timeout: 60_000 };
const times = <T>(length: number, make: (index: number) => T) => Array.from({ length }, (_, index) => make(index));
const LANES = times(4, (index) => `${T}.lane${index}`);

/** The network between an instance and one database. */
class Cable {
  private readonly sockets = new Set<Socket>();
  private readonly server = createServer((near) => {
    const far = connect(this.target, '127.0.0.1');
    for (const socket of [near, far]) this.sockets.add(socket.setNoDelay().on('error', () => {}));
    const gate = new Transform({
      transform: (chunk: Buffer, _encoding, pass) => {
        if (!this.jam || !chunk.includes(this.jam.text)) return pass(null, chunk);
        this.isJammed = true;
        void this.jam.cleared.then(() => pass(null, chunk));
      },
    });
    near.pipe(gate).pipe(far).pipe(near);
  });
  private jam?: { text: string; cleared: Promise<void> };
  /** Whether the present jam holds a command back. */
  isJammed = false;

  constructor(private readonly target: number) {}

  async plugIn() {
    await once(this.server.listen(0, '127.0.0.1').unref(), 'listening');
    return (this.server.address() as AddressInfo).port;
  }

  /** Holds back the command that contains `text`, and all behind it, until the result is called. */
  jamAt(text: string) {
    const { promise: cleared, resolve } = Promise.withResolvers<void>();
    [this.jam, this.isJammed] = [{ text, cleared }, false];
    return resolve;
  }

  cut() {
    for (const socket of this.sockets) socket.destroy();
    this.sockets.clear();
  }
}

const home = new TestHome();
let throughCables: (start: () => Promise<unknown>) => Promise<void>;
const cables: Record<string, Cable> = {};
const url = () => `${home.mcp.url}/mcp`;

beforeAll(async () => {
  const objects = [
    ...[...LANES, `${T}.watched`].map((id) => stateObject(id)),
    ...times(LIMITS.objectsPerDelete + 1, (index) => stateObject(`bulk.0.many.s${index}`)),
  ];
  home.demo = await startDemoHome({ drift: false, adapters: [], objects });
  // An instance reads this file once, at its start.
  const file = join(home.iobroker.dataFolder, 'iobroker.json');
  const original = readFileSync(file, 'utf8');
  const rerouted = JSON.parse(original);
  for (const name of ['objects', 'states'])
    rerouted[name].port = await (cables[name] = new Cable(rerouted[name].port)).plugIn();
  throughCables = async (start) => {
    writeFileSync(file, JSON.stringify(rerouted));
    await start().finally(() => writeFileSync(file, original));
  };
  const native = { allowObjectChange: true, maxWritesPerMinute: 100_000 };
  const options = { common: { memoryLimitMB: HEAP_MB, loglevel: 'debug' as const } };
  await throughCables(async () => (home.mcp = await home.iobroker.addInstance('mcp', native, options)));
  home.ai = await home.connect();
  await home.ai.tools();
});
afterAll(() => home.stop());

async function metric(series: string) {
  const lines = (await send(`${home.mcp.url}/metrics`)).body.split('\n');
  return Number(lines.find((line) => line.startsWith(`iobroker_mcp_${series} `))?.split(' ')[1]);
}

async function expectIndexToEqualDatabase(ai = home.ai) {
  const stored = (await home.db.getObjects(`${T}.`)).map(({ _id, common }) => [_id, common.name]).sort();
  const indexed = async () =>
    (await ai.data('search_objects', { query: `${T}.*` })).results.map(({ id, name }: any) => [id, name]).sort();
  await expect.poll(indexed, SLOW).toEqual(stored);
  await expect.poll(async () => (await metric('indexed_objects')) - (await home.db.getObjects('')).length).toBe(0);
}

/** Counts each lane's state up until a call fails. `acknowledged` is the last value that a call reported as written. */
function keepWriting(ai: Assistant) {
  const lanes = LANES.map((id) => ({ id, acknowledged: 0, actionId: '' }));
  const ended = Promise.all(
    lanes.map(async (lane) => {
      for (let value = 1; ; value++) {
        const result = await ai.call('set_state', { id: lane.id, value }).catch(() => ({ code: 'no answer' }));
        if (!result.ok) return result.code as string;
        Object.assign(lane, { acknowledged: value, actionId: result.action_id });
      }
    }),
  );
  const busy = () => expect.poll(() => lanes.every(({ acknowledged }) => acknowledged >= 5), SLOW).toBe(true);
  return { lanes, ended, busy };
}

async function expectNothingLost(ai: Assistant, lanes: ReturnType<typeof keepWriting>['lanes']) {
  for (const { id, acknowledged, actionId } of lanes) {
    expect([acknowledged, acknowledged + 1]).toContain(await home.value(id));
    const { actions } = await ai.data('list_actions', { query: id, limit: 3 });
    expect(actions).toContainEqual(expect.objectContaining({ id: actionId, outcome: 'done' }));
  }
}

describe('operations', () => {
  it('counts calls, errors and latency by tool, with no label from a client', async () => {
    await home.ai.data('get_object', { id: LANES[0] });
    await home.ai.failure('get_object', { id: `${T}.missing` });
    for (const name of ['made_up', 'made_up_too']) await home.ai.failure(name);
    expect(await metric('tool_calls_total{tool="get_object"}')).toBe(2);
    expect(await metric('tool_duration_seconds_count{tool="get_object"}')).toBe(2);
    expect(await metric('tool_errors_total{tool="get_object",code="not_found"}')).toBe(1);
    expect(await metric('tool_calls_total{tool="unknown"}')).toBe(2);
    expect(await metric('sessions')).toBe(1);
    expect(await metric('event_loop_lag_seconds')).toBeGreaterThanOrEqual(0);
    const { body, headers } = await send(`${home.mcp.url}/metrics`);
    expect(body).not.toContain('made_up');
    expect(headers['content-type']).toMatch(/^text\/plain;.*version=0\.0\.4/);
  });

  it.each(ERAS)('counts subscriptions with %s', async (era) => {
    const ai = await home.connect({ era });
    await ai.subscribe(`iobstate://${T}.watched`);
    expect(await metric('subscriptions')).toBe(1);
    await ai.unsubscribe(`iobstate://${T}.watched`);
    await expect.poll(() => metric('subscriptions')).toBe(0);
  });

  it.each([
    [1, 'done'],
    ['many', 'refused'],
  ])('names a write of %j by one id in its result, the journal and the log', async (value, outcome) => {
    const { action_id: id } = await home.ai.call('set_state', { id: `${T}.watched`, value });
    expect((await home.ai.data('list_actions', { limit: 1 })).actions).toMatchObject([{ id, outcome }]);
    await expect.poll(() => home.iobroker.logText()).toContain(`[${id}] set_state`);
  });
});

it('calls a write unknown that is stuck on its way, for it may still arrive', async () => {
  const [id, value] = [`${T}.watched`, 987.654321];
  const clear = cables.states!.jamAt(String(value));
  const failure = await home.ai.failure('set_state', { id, value }).finally(clear);
  expect(failure).toMatchObject({ code: 'outcome_unknown', error: expect.stringMatching(/outcome is unknown/) });
  await expect.poll(() => home.value(id)).toBe(value);
  expect((await home.ai.data('list_actions')).actions[0]).toMatchObject({ id: failure.action_id, outcome: 'unknown' });
});

describe('a kill -9 in the middle of', () => {
  /** Kills the server while a command that holds `text` is on its way, which is then lost, and starts it again. */
  async function killAt(text: string, begin: () => Promise<unknown>) {
    cables.states!.jamAt(text);
    const cutShort = begin().catch(() => {});
    await expect.poll(() => cables.states!.isJammed).toBe(true);
    await home.mcp.kill();
    cables.states!.jamAt(crypto.randomUUID());
    await Promise.all([home.ai.close(), cutShort]);
    await throughCables(() => home.mcp.start());
    home.ai = await home.connect();
  }

  it('an undo leaves it partial, and repeating it completes it', async () => {
    const [first, second] = LANES as [string, string];
    const set = (...values: number[]) =>
      home.ai.call('set_states', { states: [first, second].map((id, index) => ({ id, value: values[index] })) });
    await set(111.111, 222.222);
    const { action_id } = await set(1, 2);
    await killAt('111.111', () => home.ai.call('undo', { action_id }));
    expect([await home.value(first), await home.value(second)]).toEqual([1, 222.222]);
    const [undo, action] = (await home.ai.data('list_actions', { limit: 2 })).actions;
    expect([undo.outcome, action.partlyUndoneBy, action.undoneBy]).toEqual(['partial', undo.id, undefined]);

    expect((await home.ai.data('undo', { action_id })).restored).toEqual([first]);
    expect(await home.value(first)).toBe(111.111);
    expect((await home.ai.failure('undo', { action_id })).error).toMatch(/undone already/);
  });

  it.each([
    ['before it wrote, lets it fire once', 'hue.0.Stehlampe.on', 37, [37], []],
    ['as it wrote, lists it as missed', '"val":38,', 38, [], ['missed']],
  ])('a timer, %s', async (_, jam, brightness, written, listed) => {
    const levels: unknown[] = [];
    const off = home.db.onStateChange(
      (id, state) => id === 'hue.0.Stehlampe.level' && !state?.ack && levels.push(state?.val),
    );
    const { timer } = await home.ai.data('control_device', {
      target: 'Stehlampe',
      set: { brightness },
      delay_seconds: 1,
    });
    await killAt(jam, async () => {});
    const fired = async () => (await home.ai.data('list_actions', { limit: 1 })).actions[0];
    await expect.poll(fired).toMatchObject({ tool: 'control_device (timer)', outcome: listed[0] ?? 'done' });
    const { timers } = await home.ai.data('list_automations');
    off();
    expect([levels, timers.map(({ status }: any) => status)]).toEqual([written, listed]);
    if (timers.length > 0) await home.ai.data('delete_automation', { id: timer.id });
  });
});

describe('a lost connection', () => {
  it('to the objects: the index catches up, and subscribers hear of it', async () => {
    const [doomed, renamed, created] = times(3, (index) => `${T}.gap${index}`) as [string, string, string];
    for (const id of [doomed, renamed]) await home.db.setObject(id, stateObject(id));
    await expectIndexToEqualDatabase();
    const listeners = await Promise.all(ERAS.map((era) => home.connect({ era })));
    for (const ai of listeners) await ai.subscribe(`iobobject://${renamed}`);
    const pid = await home.mcp.pid();
    cables.objects!.cut();
    const call = home.ai.call('get_object', { id: renamed });
    await home.db.deleteObject(doomed);
    await home.db.setObject(renamed, stateObject(renamed, { name: 'Renamed' }));
    await home.db.setObject(created, stateObject(created));
    await expectIndexToEqualDatabase();
    expect([undefined, 'timeout', 'unavailable']).toContain((await call).code);
    for (const ai of listeners) await expect.poll(() => ai.updates).toContain(`iobobject://${renamed}`);
    expect(await home.mcp.pid()).toBe(pid);
  });

  it('to the states: a switch flipped meanwhile takes effect, and subscribers hear of it', async () => {
    const listener = await home.connect();
    await listener.subscribe(`iobstate://${T}.watched`);
    cables.states!.cut();
    await home.db.setState('mcp.0.control.readOnly', { val: true });
    await home.db.setState(`${T}.watched`, { val: 2, ack: true });
    await expect.poll(() => listener.updates, SLOW).toContain(`iobstate://${T}.watched`);
    const write = () => home.ai.call('set_state', { id: `${T}.watched`, value: 2, dry_run: true });
    await expect.poll(write).toMatchObject({ code: 'read_only' });
    await home.db.setState('mcp.0.control.readOnly', { val: false });
    await expect.poll(write).toMatchObject({ ok: true });
  });
});

describe(`with a heap of ${HEAP_MB} MB`, () => {
  const long = (length: number) => 'x'.repeat(length + 1);
  const ids = (limit: number) => times(limit + 1, (index) => `bulk.0.many.s${index}`);
  const rule = { name: 'Rule', triggers: [{ id: LANES[0] }], actions: [{ id: LANES[1], value: 1 }] };
  const write = { id: LANES[0], value: 1 };

  it('runs under that cap', async () => {
    expect(await metric('heap_limit_bytes')).toBeLessThan(3 * HEAP_MB * 2 ** 20);
  });

  it.each<[keyof typeof LIMITS, string, (limit: number) => Record<string, unknown>]>([
    ['argumentDepth', 'set_state', (n) => ({ ...write, value: JSON.parse('['.repeat(n) + ']'.repeat(n)) })],
    ['textArgumentCharacters', 'search_objects', (n) => ({ query: long(n) })],
    ['idsPerRead', 'get_states', (n) => ({ ids: ids(n) })],
    ['statesPerWrite', 'set_states', (n) => ({ states: ids(n).map((id) => ({ id, value: 1 })) })],
    ['devicesPerCommand', 'organize_objects', (n) => ({ targets: ids(n), room: 'Bad' })],
    ['objectsPerDelete', 'delete_object', () => ({ id: 'bulk.0.many', recursive: true })],
    ['logMessageCharacters', 'write_log', (n) => ({ message: long(n) })],
    ['historySeries', 'history_query', (n) => ({ ids: ids(n) })],
    ['ruleItems', 'save_automation', (n) => ({ ...rule, actions: times(n + 1, () => write) })],
    ['ruleNameCharacters', 'save_automation', (n) => ({ ...rule, name: long(n) })],
    ['scriptCharacters', 'save_automation', (n) => ({ name: 'Script', source: long(n) })],
  ])('refuses %s exceeded, names the figure and writes nothing', async (limit, tool, argumentsFor) => {
    const writes = await home.writesDuring(async () => {
      const { code, error } = await home.ai.failure(tool, argumentsFor(LIMITS[limit]));
      expect(['too_large', 'invalid_argument'], error).toContain(code);
      expect(error).toContain(String(LIMITS[limit]));
    });
    expect(writes).toEqual({});
  });

  it('refuses 40 requests at once that are too large or too deep', async () => {
    const [large, deep] = [`"${long(LIMITS.requestBytes)}"`, '['.repeat(50_000) + ']'.repeat(50_000)];
    const answers = await Promise.all(times(40, (index) => post(url(), index % 2 ? deep : large)));
    expect(answers.map(({ status }) => status)).toEqual(times(40, (index) => (index % 2 ? 400 : 413)));
  });

  it('refuses one subscription, one stream and one timer too many', async () => {
    const session = await newSession(url());
    const subscribe = (id: string) => post(url(), rpc('resources/subscribe', { uri: `iobstate://${id}` }), session);
    const [extra, ...allowed] = ids(LIMITS.subscriptionsPerClient);
    for (const id of allowed) await subscribe(id);
    expect((await subscribe(extra!)).json.error.data.code).toBe('too_large');

    const openStream = await subscriber('stateless', url(), [`iobstate://${T}.watched`]);
    const streams = [];
    while (streams.length <= LIMITS.listenStreams) streams.push(...(await Promise.all(times(20, openStream))));
    expect(new Set(streams.map(({ response }) => response.statusCode))).toEqual(new Set([200, 503]));
    for (const stream of streams) stream.cut();

    const later = { target: 'Kellerlicht', set: { power: true }, delay_seconds: 86_400 };
    for (let count = 0; count < LIMITS.timers; count++) await home.ai.data('control_device', later);
    expect((await home.ai.failure('control_device', later)).code).toBe('too_large');
  });

  it('outlasts 10,000 abandoned sessions', async () => {
    const pid = await home.mcp.pid();
    await Promise.all(
      times(20, async () => {
        for (let count = 0; count < 500; count++) await newSession(url());
      }),
    );
    expect(await metric('sessions')).toBe(LIMITS.sessions);
    await home.ai.data('get_states', { ids: LANES });
    expect(await home.mcp.pid()).toBe(pid);
  });
});

describe('an end of the process', () => {
  it('by a stop finishes the call in flight, refuses new ones and closes streams', async () => {
    const uris = [`iobstate://${T}.watched`];
    const streams = await Promise.all(ERAS.map(async (era) => (await subscriber(era, url(), uris))()));
    const params = { name: 'set_state', arguments: { id: `${T}.watched`, value: 77 } };
    const { message, headers } = statelessRequest('tools/call', params);
    // The server has admitted the request, which stays in flight until its body is sent.
    const call = request(url(), { method: 'POST', headers: { ...JSON_HEADERS, ...headers, expect: '100-continue' } });
    await once(call, 'continue');
    const stopped = home.mcp.stop();
    await expect.poll(async () => (await send(`${home.mcp.url}/health/ready`)).status).toBe(503);
    expect(await post(url(), message, headers)).toMatchObject({ status: 503, headers: { 'retry-after': '5' } });
    const [response] = await once(call.end(JSON.stringify(message)), 'response');
    expect(await text(response)).toContain(String.raw`\"ok\":true`);
    await stopped;
    expect(await home.value(`${T}.watched`)).toBe(77);
    expect(streams.map(({ isClosed }) => isClosed)).toEqual([true, true]);
  });

  it('by a restart of the controller loses no acknowledged write', async () => {
    await home.mcp.restart();
    const { lanes, ended, busy } = keepWriting(await home.connect({ era: 'stateless' }));
    const stream = await (await subscriber('sessions', url(), [`iobstate://${LANES[0]}`]))();
    await busy();
    await home.iobroker.stop();
    expect(await ended).not.toContain('internal');
    expect(stream.isClosed).toBe(true);
    await home.iobroker.start();
    await home.db.setObject(`${T}.early`, stateObject(`${T}.early`));
    await expect.poll(() => send(`${home.mcp.url}/health/ready`), SLOW).toMatchObject({ status: 200 });
    const ai = await home.connect();
    await expectNothingLost(ai, lanes);
    await expectIndexToEqualDatabase(ai);
  });

  it('by kill -9 loses no acknowledged write or token, and revives no used one', async () => {
    const login = { username: 'owner', password: 'a long password' };
    await home.iobroker.addUser(login.username, login.password, ['administrator']);
    await home.mcp.restart({ auth: true, oauth: true });
    const token = async (form: Record<string, string>) =>
      (await postForm(`${home.mcp.url}/oauth/token`, { client_id: 'ioBroker', ...form })).json;
    const refresh = ({ refresh_token }: any) => token({ grant_type: 'refresh_token', refresh_token });
    const bearer = ({ access_token }: any) => ({ authorization: `Bearer ${access_token}` });
    const resting = await refresh(await token({ grant_type: 'password', ...login }));
    const chain = [await token({ grant_type: 'password', ...login })];
    expect((await send(`${home.mcp.url}/metrics`)).status).toBe(401);
    expect((await send(`${home.mcp.url}/metrics`, { headers: bearer(resting) })).status).toBe(200);

    const pid = await home.mcp.pid();
    const { lanes, ended, busy } = keepWriting(await home.connect({ era: 'stateless', headers: bearer(resting) }));
    await busy();
    while (chain.length < 4) chain.push(await refresh(chain.at(-1)));
    const cutShort = refresh(chain.at(-1)).catch(() => {});
    await new Promise((resolve) => setTimeout(resolve, 5));
    process.kill(pid, 'SIGSTOP');
    await home.mcp.kill();
    await Promise.all([ended, cutShort]);
    await home.mcp.start();

    await expectNothingLost(await home.connect({ headers: bearer(chain.at(-1)) }), lanes);
    expect(await refresh(resting)).toHaveProperty('access_token');
    expect(await refresh(chain.at(-3))).toMatchObject({ error: 'invalid_grant' });
  });
});
