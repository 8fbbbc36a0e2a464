import { setDefaultCACertificates } from 'node:tls';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { startDemoHome } from '../../src/demo/demo-home.js';
import type { Instance } from '../../src/demo/scratch/instance.js';
import { freePort } from '../../src/demo/scratch/ports.js';
import { Assistant } from '../support/clients.js';
import { encrypted } from '../support/encrypted.js';
import { stateObject, TestHome } from '../support/home.js';
import { EventStream, INITIALIZE, JSON_HEADERS, open, post, rpc, send, statelessRequest } from '../support/http.js';
import { startNginx } from '../support/nginx.js';
import { authorization, CALLBACK, Person, postForm } from '../support/oauth.js';
import { RedisServer } from '../support/redis.js';

const OWNER = { username: 'owner', password: 'a password' };
const DIAL = '0_userdata.0.dial';
const GUARDED = '0_userdata.0.valve';
const REDIS_PASSWORD = 'p@ss-of-redis';
const WRITES_PER_MINUTE = 60;

const home = new TestHome();
let databases: RedisServer;
let store: RedisServer;
let nginx: Awaited<ReturnType<typeof startNginx>>;
let origin: string;
let a: Instance;
let b: Instance;
let readinessAtStart: Awaited<ReturnType<typeof send>>;
const written: [id: string, value: unknown][] = [];

beforeAll(async () => {
  databases = await RedisServer.start();
  store = await RedisServer.start([`requirepass ${REDIS_PASSWORD}`, 'appendonly yes', 'appendfsync always']);
  await store.kill();
  const objects = [stateObject(DIAL), stateObject(GUARDED)];
  home.demo = await startDemoHome({ drift: false, adapters: [], objects, redisPort: databases.port });
  await home.iobroker.addUser(OWNER.username, OWNER.password, ['administrator']);
  home.db.onStateChange((id, state) => state?.from?.includes('.mcp.') && written.push([id, state.val]));
  const port = await freePort();
  origin = `https://localhost:${port}`;
  const redisUrl = `redis://:${encodeURIComponent(REDIS_PASSWORD)}@127.0.0.1:${store.port}`;
  const settings = {
    auth: true,
    oauth: true,
    publicUrl: origin,
    trustedProxies: '127.0.0.1',
    guarded: GUARDED,
    allowObjectChange: true,
    maxWritesPerMinute: WRITES_PER_MINUTE,
    redisUrl: await encrypted(home.iobroker, redisUrl),
  };
  [a, b] = await Promise.all([home.iobroker.addInstance('mcp', settings), home.iobroker.addInstance('mcp', settings)]);
  readinessAtStart = await send(`${a.url}/health/ready`);
  await store.start();
  await bothReady();
  nginx = await startNginx(home.iobroker.folder, port, a.port, b.port);
  setDefaultCACertificates([nginx.certificate]);
});
afterAll(async () => {
  await nginx?.stop();
  await home.stop().finally(() => Promise.all([databases.remove(), store.remove()]));
});

const bearer = (token: string) => ({ authorization: `Bearer ${token}` });
const writesTo = (id: string) => written.filter(([target]) => target === id).map(([, value]) => value);
const bothReady = () =>
  home.iobroker.waitFor('both replicas to be ready', async () =>
    (await Promise.all([a, b].map(({ url }) => send(`${url}/health/ready`)))).every(({ status }) => status === 200),
  );

function api(to: Instance, method: string, path: string, body?: object) {
  const headers = { ...JSON_HEADERS, authorization: `Basic ${btoa(`${OWNER.username}:${OWNER.password}`)}` };
  return send(`${to.url}/api/${path}`, { method, headers, body: JSON.stringify(body) });
}

/** One token, and a client with it on each replica. */
async function onBoth(name: string) {
  const { id, token } = (await api(a, 'POST', 'tokens', { name, scopes: ['read', 'control', 'configure'] })).json;
  const [onA, onB] = await Promise.all(
    [a, b].map((to) => home.connect({ to, name, era: 'stateless', headers: bearer(token) })),
  );
  return { id, token, onA: onA!, onB: onB! };
}

/** nginx takes turns, so the steps of one sign-in reach both replicas. */
async function codeForm() {
  const registration = { client_name: 'App', redirect_uris: [CALLBACK], token_endpoint_auth_method: 'none' };
  const { client_id } = (await post(`${a.url}/oauth/register`, registration)).json;
  const { url, verifier } = authorization(`${origin}/oauth/authorize`, { client_id });
  const code = (await new Person(OWNER).allow(url)).searchParams.get('code')!;
  return { grant_type: 'authorization_code', client_id, redirect_uri: CALLBACK, code, code_verifier: verifier };
}

it('starts while Redis is down, and says why it is not ready', () => {
  expect(readinessAtStart.status).toBe(503);
  expect(readinessAtStart.json.error.store.message).toMatch(/no connection to Redis.*ECONNREFUSED/);
});

it('redeems a code once', async () => {
  const form = await codeForm();
  const answers = await Promise.all([a, b, a, b].map(({ url }) => postForm(`${url}/oauth/token`, form)));
  expect(answers.filter(({ status }) => status === 200).length).toBeLessThanOrEqual(1);
  const next = await codeForm();
  expect((await postForm(`${a.url}/oauth/token`, next)).status).toBe(200);
  expect((await postForm(`${b.url}/oauth/token`, next)).json.error).toBe('invalid_grant');
});

it('gives one line of tokens for a refresh that reaches both at once', async () => {
  const form = await codeForm();
  const refresh = async ({ url }: Instance, { refresh_token }: any) =>
    (await postForm(`${url}/oauth/token`, { grant_type: 'refresh_token', client_id: form.client_id, refresh_token }))
      .json;
  const first = (await postForm(`${a.url}/oauth/token`, form)).json;
  const [second, ...repeats] = await Promise.all([a, b, a, b].map((to) => refresh(to, first)));
  expect(repeats).toEqual([second, second, second]);
  const third = await refresh(b, second);
  expect(third).toHaveProperty('access_token');
  expect([(await refresh(a, first)).error, (await refresh(b, third)).error]).toEqual([
    'invalid_grant',
    'invalid_grant',
  ]);
});

it('redeems an approval once, and undoes on one replica what the other did', async () => {
  const { onA, onB } = await onBoth('approvals');
  const args = { id: GUARDED, value: 7 };
  const { approvalUrl } = await onA.failure('set_state', args);
  const person = await new Person(OWNER).reachConsent(approvalUrl);
  await person.submit(person.url.pathname, [['answer', 'approve']]);
  const outcomes = await Promise.all([onA, onB, onA, onB].map((ai) => ai.call('set_state', args)));
  expect(outcomes.filter(({ ok }) => ok)).toHaveLength(1);
  await expect.poll(() => writesTo(GUARDED)).toEqual([7]);

  await onA.data('set_state', { id: DIAL, value: 1 });
  await onA.data('set_state', { id: DIAL, value: 2 });
  await onB.data('undo');
  expect(await home.value(DIAL)).toBe(1);
});

it('loses no step and no edit that arrives on both at once', async () => {
  const { onA, onB } = await onBoth('together');
  const clients = [onA, onB, onA, onB, onA, onB];
  const setPoint = '0_userdata.0.Haus.Wunschtemperatur';
  await Promise.all(clients.map((ai) => ai.data('control_device', { target: setPoint, set: { level: '+1' } })));
  expect(await home.value(setPoint)).toBe(27);

  const members = ['Anwesend', 'Urlaub', 'Modus', 'Wunschtemperatur', 'Notiz', 'Zaehler'].map(
    (key) => `0_userdata.0.Haus.${key}`,
  );
  await Promise.all(
    clients.map((ai, index) =>
      ai.data('organize_objects', { targets: [members[index]], add_rooms: ['Neu'], create: true }),
    ),
  );
  expect((await home.db.getObject('enum.rooms.neu'))!.common.members.sort()).toEqual(members.sort());
});

it('fires each timer once', async () => {
  const { onA, onB } = await onBoth('timers');
  const command = { target: 'Stehlampe', set: { power: true }, delay_seconds: 1 };
  await Promise.all([onA, onB, onA, onB, onA, onB].map((ai) => ai.data('control_device', command)));
  const firings = async () =>
    (await onB.data('list_actions')).actions.filter(({ tool }: any) => tool === 'control_device (timer)');
  await expect.poll(async () => (await firings()).length).toBeGreaterThanOrEqual(6);
  // Each clock has looked again by the time that a later timer has fired.
  await onA.data('control_device', command);
  await expect.poll(async () => (await onA.data('list_automations')).timers).toEqual([]);
  await expect.poll(async () => (await firings()).map(({ outcome }: any) => outcome)).toEqual(Array(7).fill('done'));
});

it("ends the other replica's stream when a token is revoked", async () => {
  const { id, token } = await onBoth('revoked');
  const params = { notifications: { resourceSubscriptions: [`iobstate://${DIAL}`] } };
  const { message, headers } = statelessRequest('subscriptions/listen', params);
  const request = { method: 'POST', headers: { ...JSON_HEADERS, ...headers, ...bearer(token) } };
  const stream = new EventStream(await open(`${b.url}/mcp`, { ...request, body: JSON.stringify(message) }));
  await home.db.setState(DIAL, { val: 3, ack: true });
  await expect.poll(() => stream.updates).not.toEqual([]);
  expect(stream.isClosed).toBe(false);
  await api(a, 'DELETE', `tokens/${id}`);
  await expect.poll(() => stream.isClosed).toBe(true);
});

it("follows changes from the other replica's mark", async () => {
  const { onA, onB } = await onBoth('changes');
  const valuesOnB = async (since?: string) =>
    (await onB.data('get_changes', { ids: [GUARDED], since })).changes.map(({ value }: any) => value);
  const mark = async () => (await onA.data('get_changes')).nextSince;
  await home.db.setState(GUARDED, { val: 8 });
  await expect.poll(() => valuesOnB()).toContain(8);
  await expect.poll(async () => valuesOnB(await mark())).toEqual([]);
  const since = await mark();
  await home.db.setState(GUARDED, { val: 9, ts: Date.now() - 60_000 });
  await expect.poll(() => valuesOnB(since)).toEqual([9]);
});

it('shares one rate limit', async () => {
  const { onA, onB } = await onBoth('looping');
  for (let value = 0; value < WRITES_PER_MINUTE; value++)
    await (value % 2 ? onA : onB).data('set_state', { id: DIAL, value });
  for (const ai of [onA, onB])
    expect((await ai.failure('set_state', { id: DIAL, value: 0 })).code).toBe('rate_limited');
});

it('obeys a switch of any replica, and resets it from the console of another', async () => {
  const { onA, onB, token } = await onBoth('switches');
  const write = (ai: Assistant) => ai.call('set_state', { id: DIAL, value: 4 });
  await home.db.setState(`${a.id}.control.readOnly`, { val: true });
  for (const ai of [onA, onB])
    await expect.poll(async () => (await write(ai)).error).toContain(`${a.id}.control.readOnly is true`);

  const person = await new Person(OWNER).reachConsent(`${origin}/console/activity`);
  person.page.body = person.page.body.split('<form').find((form) => form.includes('name="readOnly"'))!;
  await person.submit(`${b.url}/console/activity/switches`, []);
  for (const ai of [onA, onB]) await expect.poll(async () => (await write(ai)).ok).toBe(true);

  const statusOnA = async () => (await post(`${a.url}/mcp`, INITIALIZE, bearer(token))).status;
  await home.db.setState(`${b.id}.control.enabled`, { val: false });
  await expect.poll(statusOnA).toBe(404);
  await home.db.setState(`${b.id}.control.enabled`, { val: true });
  await expect.poll(statusOnA).toBe(200);
});

it('fails closed while Redis is down, and recovers', async () => {
  const { onA, token } = await onBoth('outage');
  await store.kill();
  const { message, headers } = statelessRequest('tools/call', {
    name: 'set_state',
    arguments: { id: DIAL, value: -1 },
  });
  const answer = await post(`${origin}/mcp`, message, { ...headers, ...bearer(token) });
  expect([answer.status, answer.json.error]).toEqual([503, 'unavailable']);
  expect((await send(`${b.url}/health/ready`)).json.error.store.message).toContain('Redis');
  await store.start();
  await bothReady();
  await onA.data('set_state', { id: DIAL, value: -2 });
  await expect.poll(() => writesTo(DIAL)).toContain(-2);
  expect(writesTo(DIAL)).not.toContain(-1);
  expect(home.iobroker.logText()).toContain('Redis is back.');
  expect(home.iobroker.logText()).not.toContain('ss-of-redis');
});

it('keeps sessions on their replica, and carries on without a new sign-in when one is killed under load', async () => {
  const form = await codeForm();
  const tokens = (await postForm(`${b.url}/oauth/token`, form)).json;
  const headers = bearer(tokens.access_token);
  const url = `${origin}/mcp`;
  const started = [await post(url, INITIALIZE, headers), await post(url, INITIALIZE, headers)];
  const sessions = started.map((answer) => String(answer.headers['mcp-session-id'])).sort();
  expect(sessions.map((id) => id[0])).toEqual(['a', 'b']);
  const ping = async (id: string) => (await post(url, rpc('ping'), { ...headers, 'mcp-session-id': id })).status;
  for (const id of [...sessions, ...sessions.toReversed()]) expect(await ping(id)).toBe(200);

  const ai = await Assistant.connect(url, { era: 'stateless', headers });
  const [pid, workers, each] = [await a.pid(), 4, 12];
  const acknowledged: number[] = [];
  const work = async (worker: number) => {
    for (let step = 0; step < each; step++) {
      const value = 1000 + worker * each + step;
      const envelope = await ai.call('set_state', { id: DIAL, value }).catch(() => undefined);
      if (envelope?.ok && acknowledged.push(value) === 10) process.kill(pid, 'SIGKILL');
    }
  };
  await Promise.all(Array.from({ length: workers }, (_, worker) => work(worker)));
  await ai.close();

  // Only a call that was under way can fail, and none is made twice.
  expect(acknowledged.length).toBeGreaterThanOrEqual(workers * each - workers);
  await expect.poll(() => writesTo(DIAL)).toEqual(expect.arrayContaining(acknowledged));
  const underLoad = writesTo(DIAL).filter((value) => Number(value) >= 1000);
  expect(underLoad).toEqual([...new Set(underLoad)]);

  expect([await ping(sessions[0]!), await ping(sessions[1]!)]).toEqual([404, 200]);
  const refresh = { grant_type: 'refresh_token', client_id: form.client_id, refresh_token: tokens.refresh_token };
  const renewed = (await postForm(`${origin}/oauth/token`, refresh)).json;
  const again = await Assistant.connect(url, { era: 'sessions', headers: bearer(renewed.access_token) });
  await again.subscribe(`iobstate://${DIAL}`);
  await again.data('set_state', { id: DIAL, value: 5 });
  await expect.poll(() => again.updates).not.toEqual([]);
  await again.close();
});
