import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { LIMITS } from '../src/common/limits.js';
import { ERAS } from './support/clients.js';
import { stateObject, useHome } from './support/home.js';
import { EventStream, INITIALIZE, newSession, open, post, requestIn, rpc, send, subscriber } from './support/http.js';

const T = '0_userdata.0.t';
const ODD_IDS = [
  'shelly.0.SHSW-1#058A41#1.Relay0.Switch',
  'smartmeter.0.1-0:1_8_0__255.value',
  'heat.0.Ausgänge.Pumpe 1',
  `${T}.100%25`,
];

const home = useHome(
  {
    compact: false,
    objects: ['a', 'b', 'c', 'fence', 'quiet', 'doomed', '100%25'].map((name) => stateObject(`${T}.${name}`)),
    states: { [`${T}.quiet`]: { val: 0 } },
  },
  { allowObjectChange: true, allowedHosts: 'https://Home.Example/' },
);

const url = () => `${home.mcp.url}/mcp`;
const uriOf = (name: string) => `iobstate://${T}.${name}`;
const touch = (name: string) => home.db.setState(`${T}.${name}`, { val: Math.random(), ack: true });
const idleStreams: EventStream[] = [];

beforeAll(async () => {
  // A keep-alive takes 15 s, which the other tests fill. A quiet object needs no subscription to states.
  for (const era of ERAS) idleStreams.push(await (await subscriber(era, url(), [`iobobject://${T}.quiet`]))());
});

describe('sessions', () => {
  it('start with instructions, and end on DELETE', async () => {
    const { json, headers } = await post(url(), INITIALIZE);
    expect(json.result).toMatchObject({ protocolVersion: '2025-11-25', instructions: expect.stringMatching(/ack/) });
    const session = { 'mcp-session-id': String(headers['mcp-session-id']) };
    expect((await post(url(), rpc('ping'), session)).status).toBe(200);
    expect((await send(url(), { method: 'DELETE', headers: session })).status).toBe(200);
    expect((await post(url(), rpc('ping'), session)).status).toBe(404);
  });

  it.each(['POST', 'GET', 'DELETE'])('answer %s with 400 without one and 404 for an unknown one', async (method) => {
    const ask = (session: object) =>
      method === 'POST'
        ? post(url(), rpc('tools/list'), { ...session })
        : send(url(), { method, headers: { accept: 'text/event-stream', ...session } });
    expect(await ask({})).toMatchObject({ status: 400, json: { error: { message: expect.any(String) } } });
    expect((await ask({ 'mcp-session-id': 'unknown' })).status).toBe(404);
  });

  it('serve a client that reads each answer whole and has no stream, as ioBroker Remote does', async () => {
    const call = rpc('tools/call', { name: 'get_states', arguments: { ids: [`${T}.quiet`] } });
    const { json } = await post(url(), call, await newSession(url()));
    expect(JSON.parse(json.result.content[0].text).data.states).toMatchObject([{ value: 0 }]);
  });
});

describe('the requests of a session', () => {
  const waiting = (id: number) => ({
    ...rpc('tools/call', { name: 'get_changes', arguments: { ids: [`${T}.quiet`], wait_seconds: 50 } }),
    id,
  });

  async function sessionWithCallRunning() {
    const session = await newSession(url());
    const tries = [post(url(), waiting(1), session), post(url(), waiting(1), session)];
    const refused = await Promise.race(tries);
    const running = Promise.all(tries).then((answers) => answers.find((answer) => answer !== refused)!);
    return { session, refused, running };
  }

  it('cannot share an id, and a cancelled one ends unanswered and frees its id', async () => {
    const { session, refused, running } = await sessionWithCallRunning();
    expect(refused).toMatchObject({ status: 400, json: { error: { message: expect.stringMatching(/its own id/) } } });
    expect((await post(url(), { ...rpc('ping'), id: 2 }, session)).json).toEqual({ jsonrpc: '2.0', id: 2, result: {} });
    const cancel = { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 1 } };
    expect((await post(url(), cancel, session)).status).toBe(202);
    expect(await running).toMatchObject({ status: 200, json: undefined });
    expect((await post(url(), rpc('ping'), session)).json.result).toEqual({});
  });

  it('end with their session, as does its stream', async () => {
    const { session, running } = await sessionWithCallRunning();
    const stream = new EventStream(await open(url(), { headers: { ...session, accept: 'text/event-stream' } }));
    await send(url(), { method: 'DELETE', headers: session });
    expect(await running).toMatchObject({ status: 200, json: undefined });
    await expect.poll(() => stream.isClosed).toBe(true);
  });

  it('may come in a batch, whose answers share one event stream', async () => {
    const session = { ...(await newSession(url())), 'mcp-protocol-version': '2025-03-26' };
    const pings = (count: number) => Array.from({ length: count }, (_, id) => ({ ...rpc('ping'), id }));
    const initialized = { jsonrpc: '2.0', method: 'notifications/initialized' };
    const { body, headers } = await post(url(), [initialized, ...pings(3)], session);
    expect(headers).toMatchObject({ 'content-type': 'text/event-stream', 'x-content-type-options': 'nosniff' });
    expect(headers).not.toHaveProperty('x-powered-by');
    expect([...body.matchAll(/^data: (.+)$/gm)].map(([, data]) => JSON.parse(data!).id)).toEqual([0, 1, 2]);
    for (const batch of [pings(LIMITS.batchMessages + 1), [rpc('ping'), rpc('ping')], [INITIALIZE, initialized]])
      expect((await post(url(), batch, session)).status).toBe(400);
  });

  it.each([
    [{ accept: 'application/json' }, 406],
    [{ accept: 'Application/JSON, Text/Event-Stream' }, 200],
    [{ 'content-type': 'text/plain' }, 415],
    [{ 'mcp-protocol-version': '1999-01-01' }, 400],
  ])('with the headers %j get %i', async (headers, status) => {
    expect((await post(url(), rpc('ping'), { ...(await newSession(url())), ...headers })).status).toBe(status);
  });

  it('are told of an unknown method and of wrong parameters', async () => {
    const session = await newSession(url());
    expect((await post(url(), rpc('tools/lust'), session)).json.error.code).toBe(-32601);
    expect((await post(url(), rpc('tools/call', { name: 5 }), session)).json.error).toEqual({
      code: -32602,
      message: expect.stringMatching(/^params\.name: /),
    });
  });

  it('keep the headers of a page where a browser asks', async () => {
    const { headers } = await send(`${home.mcp.url}/api/docs`, { headers: { accept: 'text/html, text/event-stream' } });
    expect(headers['content-security-policy']).toContain("default-src 'self'");
  });
});

describe.each(ERAS)('requests (%s)', (era) => {
  const statusWith = async (extra: Record<string, string>) => {
    const { message, headers } = await requestIn(era, url(), 'tools/list');
    return (await post(url(), message, { ...headers, ...extra })).status;
  };

  it('are served with a trailing slash too', async () => {
    const ai = await home.connect({ era, path: '/mcp/' });
    expect(ai.client.getInstructions()).toMatch(/enum\.rooms/);
    expect(await ai.tools()).toEqual(await home.ai.tools());
  });

  it('get 400 for broken JSON and 413 over 4 MB', async () => {
    const { message, headers } = await requestIn(era, url(), 'tools/list');
    const padded = (bytes: number) => JSON.stringify(message).padEnd(bytes);
    expect(await post(url(), '{"jsonrpc":', headers)).toMatchObject({ status: 400, json: { error: { code: -32700 } } });
    for (const body of ['', 'null', '[]', '{}']) expect((await post(url(), body, headers)).status).toBe(400);
    expect((await post(url(), padded(4 * 1024 ** 2), headers)).status).toBe(200);
    expect((await post(url(), padded(4 * 1024 ** 2 + 1), headers)).status).toBe(413);
  });

  it.each([
    [{ origin: 'https://foreign.example' }, 403],
    [{ origin: 'null' }, 403],
    [{ origin: 'http://192.0.2.1' }, 403],
    [{ origin: 'https://home.example' }, 200],
    [{ host: 'foreign.example' }, 403],
    [{ host: 'foreign.example', origin: 'http://foreign.example' }, 403],
    [{ host: 'localhost.foreign.example' }, 403],
    [{ host: 'HOME.example.:8093' }, 200],
    [{ host: 'localhost:8093', origin: 'http://localhost:8093' }, 200],
    [{ host: 'iobroker.local' }, 200],
    [{ host: 'raspberrypi' }, 200],
    [{ host: '192.0.2.1:8093' }, 200],
    [{ host: '[::1]:8093' }, 200],
  ])('with the headers %j get %i', async (headers, status) => {
    expect(await statusWith(headers)).toBe(status);
  });

  it('refuse a value nested 8,000 deep, and the server stays up', async () => {
    const call = { name: 'set_state', arguments: { id: `${T}.a`, value: 'DEEP' } };
    const { message, headers } = await requestIn(era, url(), 'tools/call', call);
    const nested = (depth: number) => JSON.stringify(message).replace('"DEEP"', '['.repeat(depth) + ']'.repeat(depth));
    const writes = await home.writesDuring(async () => {
      expect(await post(url(), nested(8000), headers)).toMatchObject({
        status: 400,
        body: expect.stringMatching(/nests deeper/),
      });
      const { json } = await post(url(), nested(100), headers);
      expect(JSON.parse(json.result.content[0].text)).toMatchObject({ ok: false, code: 'too_large' });
    });
    expect(writes).toEqual({});
    expect(await statusWith({})).toBe(200);
  });
});

describe.each(ERAS)('resources (%s)', (era) => {
  async function connect() {
    const ai = await home.connect({ era });
    onTestFinished(() => ai.close());
    return ai;
  }

  /** Notifications keep their order, so whatever was due before the fence has arrived with it. */
  async function updatesUpToFence(listener: { updates: string[] }) {
    await touch('fence');
    await expect.poll(() => listener.updates).toContain(uriOf('fence'));
    return listener.updates.filter((uri) => uri !== uriOf('fence'));
  }

  it('are offered as templates, and an unknown one is an error', async () => {
    const ai = await connect();
    const { resourceTemplates } = await ai.client.listResourceTemplates();
    expect(resourceTemplates.map(({ uriTemplate }) => uriTemplate)).toEqual(
      expect.arrayContaining(['iobstate://{id}', 'iobobject://{id}', 'ioblog://{source}']),
    );
    for (const uri of [uriOf('nothing'), 'iobobject://no.0.such', 'other://x']) {
      await expect(ai.read(uri)).rejects.toThrow(/There is no/);
      await expect(ai.subscribe(uri)).rejects.toThrow(/There is no|not honoured/);
    }
  });

  it.each(ODD_IDS)('read and subscribe %s, encoded or not', async (id) => {
    const ai = await connect();
    const uris = [`iobstate://${id}`, `iobstate://${encodeURIComponent(id)}`];
    for (const uri of uris) await ai.subscribe(uri);
    await home.db.setState(id, { val: 1, ack: true });
    await expect.poll(() => new Set(ai.updates)).toEqual(new Set(uris));
    const { ts, lc } = (await home.db.getState(id))!;
    for (const uri of uris) expect(await ai.read(uri)).toMatchObject({ id, val: 1, ack: true, ts, lc, q: 0 });
  });

  it('notify of an alias when its target changes, and follow it to another target', async () => {
    const ai = await connect();
    const id = `alias.0.t.${era}`;
    const point = (name: string) =>
      ai.data('set_object', { id, obj: stateObject(id, { alias: { id: `${T}.${name}`, read: 'val * 2' } }) });
    await point('a');
    await ai.subscribe(`iobstate://${id}`);
    for (const step of [() => touch('a'), () => point('b')]) {
      ai.updates.length = 0;
      await step();
      await expect.poll(() => ai.updates).toContain(`iobstate://${id}`);
    }
    await ai.unsubscribe(`iobstate://${id}`);
    await ai.subscribe(`iobstate://${id}`);
    ai.updates.length = 0;
    await home.db.setState(`${T}.b`, { val: 4, ack: true });
    await expect.poll(() => ai.updates).toContain(`iobstate://${id}`);
    expect((await ai.read(`iobstate://${id}`)).val).toBe(8);
  });

  it('notify when an object changes or goes', async () => {
    const ai = await connect();
    const id = `${T}.${era}`;
    await ai.data('create_state', { id });
    await ai.subscribe(`iobobject://${id}`);
    await home.db.setObject(id, stateObject(id, { name: 'Renamed' }));
    await expect.poll(() => ai.updates).toContain(`iobobject://${id}`);
    expect(await ai.read(`iobobject://${id}`)).toEqual(await home.db.getObject(id));
    ai.updates.length = 0;
    await home.db.deleteObject(id);
    await expect.poll(() => ai.updates).toContain(`iobobject://${id}`);
  });

  it('notify of log lines by source', async () => {
    const ai = await connect();
    for (const source of ['all', 'mcp.0', 'host.demo', 'hue.0']) await ai.subscribe(`ioblog://${source}`);
    await ai.data('write_log', { message: era, level: 'warn' });
    await expect.poll(() => new Set(ai.updates)).toEqual(new Set(['ioblog://all', 'ioblog://mcp.0']));
    await expect
      .poll(async () => (await ai.read('ioblog://mcp.0')).logs.at(-1))
      .toMatchObject({ ts: expect.any(Number), level: 'warn', source: 'mcp.0', message: era });
    expect(await ai.read('ioblog://hue.0')).toEqual({ source: 'hue.0', logs: [] });
    for (const val of ['warn', 'info']) await home.db.setState('system.host.demo.logLevel', { val });
    await expect.poll(() => ai.updates).toContain('ioblog://host.demo');
  });

  it('stop notifying one client without the other', async () => {
    const [leaving, staying] = [await connect(), await connect()];
    for (const ai of [leaving, staying]) for (const name of ['a', 'fence']) await ai.subscribe(uriOf(name));
    await leaving.unsubscribe(uriOf('a'));
    await touch('a');
    await expect.poll(() => staying.updates).toEqual([uriOf('a')]);
    expect(await updatesUpToFence(leaving)).toEqual([]);
  });

  it('notify a client that subscribes just as the last one leaves', async () => {
    const ai = await connect();
    await ai.subscribe(uriOf('a'));
    for (const [from, to] of ['ab', 'bc', 'ca', 'ab']) {
      await Promise.all([ai.unsubscribe(uriOf(from!)), ai.subscribe(uriOf(to!))]);
      ai.updates.length = 0;
      await touch(to!);
      await expect.poll(() => ai.updates).toContain(uriOf(to!));
    }
  });

  it('coalesce a burst', async () => {
    const stream = await (await subscriber(era, url(), [uriOf('a'), uriOf('fence')]))();
    onTestFinished(() => stream.cut());
    await Promise.all(Array.from({ length: 1000 }, () => touch('a')));
    const { length } = await updatesUpToFence(stream);
    expect(length).toBeGreaterThan(0);
    expect(length).toBeLessThan(200);
  });

  it('tell a client that reconnects of everything that changed meanwhile', async () => {
    await touch('c');
    const changed = [uriOf('a'), uriOf('c'), `iobobject://${T}.b`];
    const listen = await subscriber(era, url(), [...changed, uriOf('quiet'), uriOf('fence')]);
    (await listen()).cut();
    await touch('a');
    await home.db.setObject(`${T}.b`, stateObject(`${T}.b`, { name: era }));
    await home.db.setState(`${T}.c`, { val: 1, expire: 1 });
    await expect.poll(() => home.db.getState(`${T}.c`)).toBeFalsy();
    const stream = await listen();
    onTestFinished(() => stream.cut());
    expect(new Set(await updatesUpToFence(stream))).toEqual(new Set(changed));
  });
});

describe('streams', () => {
  it('share one ioBroker subscription, which ends with the last', async () => {
    // At its most talkative, an instance logs each change that the database sends it.
    // The home toolset would listen all the time, to record recent changes.
    const to = await home.iobroker.addInstance('mcp', { toolsets: ['states'] }, { common: { loglevel: 'silly' } });
    onTestFinished(() => to.stop());
    const deliveries = async () => {
      const val = crypto.randomUUID();
      await home.db.setState(`${T}.a`, { val, ack: true });
      await home.db.setState(`system.adapter.${to.id}.logLevel`, { val: 'silly', ack: true, c: `after-${val}` });
      await expect.poll(() => home.iobroker.logText()).toContain(`after-${val}`);
      return home.iobroker.logText().split(`"val":"${val}"`).length - 1;
    };
    const clients = await Promise.all(ERAS.map((era) => home.connect({ to, era })));
    expect(await deliveries()).toBe(0);
    for (const ai of clients) await ai.subscribe(uriOf('a'));
    await expect.poll(deliveries).toBe(1);
    for (const ai of clients) await ai.unsubscribe(uriOf('a'));
    await expect.poll(deliveries).toBe(0);
  });

  it('are dropped when their reader stalls, while others are served', async () => {
    // Many long spellings of one URI fill the buffers between server and reader in a few notifications.
    const uris = Array.from({ length: 150 }, (_, index) => uriOf('a').padEnd(2700 + index));
    const stalled = await Promise.all(ERAS.map(async (era) => (await subscriber(era, url(), uris))()));
    const reading = await (await subscriber('sessions', url(), [uriOf('a')]))();
    for (const { response } of stalled) response.pause();
    const changes = setInterval(() => {
      void touch('a');
      // A reader learns of the end only by reading, or by writing to a socket that the server has closed.
      for (const { response } of stalled) response.socket?.write('\r\n');
    }, 50);
    onTestFinished(() => clearInterval(changes));
    await expect.poll(() => stalled.map(({ isClosed }) => isClosed)).toEqual([true, true]);
    expect([reading.isClosed, reading.updates.length > 0]).toEqual([false, true]);
    reading.cut();
  });

  it('carry keep-alives while nothing happens', async () => {
    for (const stream of idleStreams) await expect.poll(() => stream.text, { timeout: 20_000 }).toMatch(/^:/m);
  });
});

describe('a frozen database', () => {
  it('fails readiness, reads and writes, each in its own words, and all recovers', async () => {
    await home.ai.data('set_state', { id: `${T}.a`, value: 1 });
    process.kill(home.iobroker.controllerPid, 'SIGSTOP');
    try {
      const calls = Promise.all([
        home.ai.failure('get_states', { ids: [`${T}.a`] }),
        home.ai.failure('set_state', { id: `${T}.a`, value: 2 }),
        home.ai.failure('delete_object', { id: `${T}.doomed` }),
      ]);
      expect(await send(`${home.mcp.url}/health/ready`)).toMatchObject({
        status: 503,
        json: { error: { database: { message: expect.stringMatching(/did not answer in 2 s/) } } },
      });
      expect((await send(`${home.mcp.url}/health/live`)).status).toBe(200);
      expect(await calls).toMatchObject([
        { code: 'timeout', error: expect.stringMatching(/10 s/) },
        { code: 'timeout', error: expect.stringMatching(/Nothing was written/) },
        { code: 'timeout', error: expect.stringMatching(/Nothing was written/) },
      ]);
    } finally {
      process.kill(home.iobroker.controllerPid, 'SIGCONT');
    }
    await expect.poll(async () => (await send(`${home.mcp.url}/health/ready`)).status).toBe(200);
    expect(await home.db.getObject(`${T}.doomed`)).not.toBeNull();
    expect(await home.value(`${T}.a`)).toBe(1);
  });
});

describe('the cap on sessions', () => {
  it('ends the longest idle first, and none with an open stream', async () => {
    const [used, idle] = [await newSession(url()), await newSession(url())];
    const begin = async (count: number) => {
      for (let left = count; left > 0; left -= 20)
        await Promise.all(Array.from({ length: 20 }, () => newSession(url())));
    };
    await begin(LIMITS.sessions / 2);
    await post(url(), rpc('ping'), used);
    await begin(LIMITS.sessions / 2);
    expect((await send(`${home.mcp.url}/status`)).json.sessions).toBe(LIMITS.sessions);
    expect((await post(url(), rpc('ping'), idle)).status).toBe(404);
    expect((await post(url(), rpc('ping'), used)).status).toBe(200);
    expect(idleStreams.map(({ isClosed }) => isClosed)).toEqual([false, false]);
  });
});
