import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { connect } from 'node:http2';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { auth, UnauthorizedError } from '@modelcontextprotocol/sdk/client/auth.js';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { startDemoHome } from '../../src/demo/demo-home.js';
import { CONTROLLER_FOLDER, controllerEnvironment } from '../../src/demo/scratch/configuration.js';
import type { Instance } from '../../src/demo/scratch/instance.js';
import { freePort } from '../../src/demo/scratch/ports.js';
import { ERAS } from '../support/clients.js';
import { stateObject, TestHome } from '../support/home.js';
import { EventStream, INITIALIZE, JSON_HEADERS, open, post, rpc, send, statelessRequest } from '../support/http.js';
import { consentingUser, postForm, webSocket } from '../support/web.js';

const COUNTER = '0_userdata.0.Haus.Zaehler';
const PASSWORD = 'correct: horse';
const LISTEN = statelessRequest('subscriptions/listen', {
  notifications: { resourceSubscriptions: [`iobstate://${COUNTER}`] },
});
const home = new TestHome();
let plain: Instance;
let guarded: Instance;
let oauth: Instance;
let secure: Instance;

const bearer = (token: string) => ({ authorization: `Bearer ${token}` });
const basic = (user: string, password = PASSWORD) => ({ authorization: `Basic ${btoa(`${user}:${password}`)}` });
const statusAt = async (web: Instance, headers = {}, query = '') =>
  (await post(`${web.url}/mcp${query}`, INITIALIZE, headers)).status;

async function passwordToken(web: Instance, username: string): Promise<string> {
  const fields = { grant_type: 'password', client_id: 'ioBroker', username, password: PASSWORD };
  return ((await (await postForm(`${web.url}/oauth/token`, fields)).json()) as any).access_token;
}

async function listen(web: Instance, credentials: object) {
  const headers = { ...JSON_HEADERS, ...LISTEN.headers, ...credentials };
  const response = await open(`${web.url}/mcp`, { method: 'POST', headers, body: JSON.stringify(LISTEN.message) });
  expect(response.statusCode).toBe(200);
  return new EventStream(response);
}

beforeAll(async () => {
  home.demo = await startDemoHome({ drift: false, adapters: [] });
  const { iobroker } = home;
  const options = { cwd: iobroker.folder, env: controllerEnvironment() };
  const native = { webInstance: '*', defaultUser: '', allowObjectChange: true };
  home.mcp = await iobroker.addInstance('mcp', native, { waitUntilConnected: false });
  await promisify(execFile)(process.execPath, [`${CONTROLLER_FOLDER}/iobroker.js`, 'cert', 'create'], options);
  await iobroker.waitFor('the idle process to end', () => /mcp\.0 terminated/.test(iobroker.logText()));
  await home.db.deleteObject('mcp.0.control.enabled');
  await iobroker.addUser('anna', PASSWORD, ['administrator']);
  [plain, guarded, oauth, secure] = await Promise.all([
    iobroker.addInstance('web', { defaultUser: 'anna' }),
    iobroker.addInstance('web', { auth: true }),
    iobroker.addInstance('web', { auth: true, oauth: true }),
    iobroker.addInstance('web', { secure: true, certPublic: 'defaultPublic', certPrivate: 'defaultPrivate' }),
  ]);
  await iobroker.waitFor('four extensions', () => iobroker.logText().split('[mcp.0] Serving MCP').length === 5);
});
afterAll(() => home.stop());

describe('in web without sign-in', () => {
  it("leaves the instance's own port closed, and keeps its objects, data folder and connection state", async () => {
    expect(await freePort(home.mcp.port)).toBe(home.mcp.port);
    expect(await home.db.getObject('mcp.0.control.enabled')).toMatchObject({ type: 'state' });
    expect(existsSync(join(home.iobroker.dataFolder, 'mcp.0/store.sqlite'))).toBe(true);
    await home.db.setState('mcp.0.info.connection', { val: false, ack: true });
    await expect.poll(() => home.mcp.isUp()).toBe(true);
  });

  it.each(ERAS)("writes as web's default user and streams values and log lines (%s)", async (era) => {
    const ai = await home.connect({ to: plain, era, path: era === 'sessions' ? '/mcp' : '/mcp/' });
    await ai.subscribe(`iobstate://${COUNTER}`);
    await ai.subscribe('ioblog://web.0');
    await ai.data('set_state', { id: COUNTER, value: era.length });
    expect(await home.db.getState(COUNTER)).toMatchObject({ val: era.length, user: 'system.user.anna' });
    await expect.poll(() => ai.updates).toContain(`iobstate://${COUNTER}`);
    await ai.data('write_log', { message: `hello from ${era}` });
    await expect.poll(() => ai.updates).toContain('ioblog://web.0');
    await ai.close();
  });

  it('serves its other routes and Swagger UI below /mcp, and leaves web its own', async () => {
    for (const path of ['status', 'health/ready', 'assets/style.css', 'login'])
      expect((await send(`${plain.url}/mcp/${path}`)).status, path).toBe(200);
    const docs = `${plain.url}/mcp/api/docs`;
    const files = [...(await send(docs)).body.matchAll(/(?:src|href)=["'](\.[^"']+)/g)].map(([, file]) => file!);
    expect(files.length).toBeGreaterThan(2);
    for (const file of files) expect((await send(new URL(file, docs).href)).status, file).toBe(200);
    const { paths } = (await send(`${plain.url}/mcp/api/openapi.json`)).json;
    expect(Object.keys(paths)).toEqual(expect.arrayContaining(['/mcp', '/mcp/status', '/mcp/api/tokens']));
    expect((await send(`${plain.url}/.well-known/oauth-protected-resource/mcp`)).status).toBe(404);
    const own = await send(`${plain.url}/iobroker_check.html`);
    expect([own.body, own.headers['content-security-policy']]).toEqual(['ioBroker.web', undefined]);
    expect((await send(`${plain.url}/`)).body).toContain('mcp/console');
  });

  it('leads a form without a login back to its page below /mcp', async () => {
    const page = '/mcp/console/activity?q=x';
    for (const [referer, next] of [
      [plain.url + page, page],
      [`${plain.url}/vis/`, '/mcp/console/activity'],
    ]) {
      const form = { method: 'POST', headers: { referer } };
      const { location } = (await send(`${plain.url}/mcp/console/activity/switches`, form)).headers;
      expect(location).toBe(`/mcp/login?next=${encodeURIComponent(next!)}&dropped=1`);
    }
  });

  it("shares no subscription with web's browsers", async () => {
    const [ai, browser] = await Promise.all([home.connect({ to: plain }), webSocket(plain.url)]);
    onTestFinished(browser.close);
    await ai.subscribe(`iobstate://${COUNTER}`);
    for (const command of ['subscribe', 'subscribeObjects', 'unsubscribe', 'unsubscribeObjects'])
      await browser.ask(command, '*');
    await browser.ask('subscribe', COUNTER);
    await home.db.setObject('0_userdata.0.late', stateObject('0_userdata.0.late'));
    await expect
      .poll(() => ai.text('search_objects', { query: '0_userdata.0.late' }))
      .toContain('"id":"0_userdata.0.late"');
    await home.db.setState(COUNTER, { val: 55, ack: true });
    await expect.poll(() => ai.updates).toEqual([`iobstate://${COUNTER}`]);
    await ai.unsubscribe(`iobstate://${COUNTER}`);
    await home.db.setState(COUNTER, { val: 56, ack: true });
    await expect.poll(() => browser.heard.join()).toContain('"val":56');
  });

  it('serves both eras and their streams over HTTP/2', async () => {
    // The certificate is self-signed for no host.
    const connection = connect(secure.url, { rejectUnauthorized: false });
    onTestFinished(() => connection.destroy());
    const request = async (headers: object, message?: object) => {
      const common = { ':path': '/mcp', ':method': message ? 'POST' : 'GET', 'accept-encoding': 'gzip' };
      const stream = connection.request({ ...common, ...JSON_HEADERS, ...headers });
      if (message) stream.end(JSON.stringify(message));
      const [answer] = await once(stream, 'response');
      expect(answer[':status']).toBe(200);
      return { stream, answer };
    };
    const session = { 'mcp-session-id': (await request({}, INITIALIZE)).answer['mcp-session-id'] };
    await text((await request(session, rpc('resources/subscribe', { uri: `iobstate://${COUNTER}` }))).stream);
    const opened = [await request(session), await request(LISTEN.headers, LISTEN.message)];
    const streams = opened.map(({ stream }) => new EventStream(stream as any));
    await home.db.setState(COUNTER, { val: 77, ack: true });
    await expect.poll(() => streams.map(({ updates }) => updates.length)).toEqual([1, 1]);
    await home.db.setState('mcp.0.control.enabled', { val: false });
    await expect.poll(() => streams.map(({ isClosed }) => isClosed)).toEqual([true, true]);
    await home.db.setState('mcp.0.control.enabled', { val: true });
    for (const web of [plain, guarded, oauth]) await expect.poll(() => statusAt(web)).not.toBe(404);
  });
});

describe("with web's sign-in", () => {
  it('takes credentials from the Authorization header alone', async () => {
    const token = await passwordToken(guarded, 'anna');
    expect(await statusAt(guarded, bearer(token))).toBe(200);
    expect(await statusAt(guarded, basic('anna'))).toBe(200);
    expect(await statusAt(guarded)).toBe(401);
    expect(await statusAt(guarded, basic('anna', 'wrong'))).toBe(401);
    expect(await statusAt(guarded, { cookie: `access_token=${token}` })).toBe(401);
    expect(await statusAt(guarded, {}, `?token=${token}`)).toBe(401);
    expect((await send(`${guarded.url}/mcp/status`)).status).toBe(302);
  });

  it("takes our API tokens, and requests above web's 100 kB", async () => {
    const created = await post(
      `${guarded.url}/mcp/api/tokens`,
      { name: 'cron', user: 'anna', scopes: ['read', 'control', 'configure'] },
      basic('anna'),
    );
    expect(created.status, created.body).toBe(201);
    const ai = await home.connect({ to: guarded, headers: bearer(created.json.token) });
    const file = { path: '0_userdata.0/large.txt', content: 'x'.repeat(300_000) };
    await ai.data('write_file', file);
    expect(await ai.data('file_exists', { path: file.path })).toMatchObject({ exists: true });
  });

  it.each<[string, (token: string, user: string) => Promise<unknown>]>([
    ['revoked', (token) => postForm(`${oauth.url}/oauth/revoke`, { token })],
    ['renewed', (_, user) => home.iobroker.addUser(user, 'another password')],
    [
      'disabled',
      async (_, user) => {
        const object: any = await home.db.getObject(`system.user.${user}`);
        await home.db.setObject(object._id, { ...object, common: { ...object.common, enabled: false } });
      },
    ],
  ])('ends the streams and the access of the user "%s"', async (user, end) => {
    await home.iobroker.addUser(user, PASSWORD, ['administrator']);
    const token = await passwordToken(oauth, user);
    const stream = await listen(oauth, bearer(token));
    await end(token, user);
    await expect.poll(() => stream.isClosed).toBe(true);
    expect(await statusAt(oauth, bearer(token))).toBe(401);
  });

  it('asks a person who is signed in to web for no second login', async () => {
    const form = await postForm(`${guarded.url}/login`, { username: 'anna', password: PASSWORD });
    const session = form.headers.getSetCookie().map((cookie) => cookie.split(';')[0]);
    for (const cookie of [session.join('; '), `access_token=${await passwordToken(guarded, 'anna')}`]) {
      const { status, headers } = await send(`${guarded.url}/mcp/login`, { headers: { cookie } });
      expect([status, headers.location]).toEqual([303, '/mcp/console']);
    }
  });

  it("offers the login page to switch user, and says that web's sign-in still holds", async () => {
    const cookie = `access_token=${await passwordToken(guarded, 'anna')}`;
    const { headers } = await send(`${guarded.url}/mcp/logout`, { method: 'POST', headers: { cookie } });
    const { body } = await send(guarded.url + headers.location!, { headers: { cookie } });
    expect(body).toMatch(/signed in as anna[^]*action="\/mcp\/login"/);
  });
});

describe("with web's OAuth", () => {
  it('leads the official client from its first 401 to a write as the person who consented', async () => {
    const { provider, kept } = consentingUser('anna', PASSWORD);
    const transport = () => new StreamableHTTPClientTransport(new URL(`${oauth.url}/mcp`), { authProvider: provider });
    const first = transport();
    await expect(new Client({ name: 'test', version: '1' }).connect(first)).rejects.toThrow(UnauthorizedError);
    await first.finishAuth(kept.code);
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(transport());
    onTestFinished(() => client.close());
    await client.callTool({ name: 'set_state', arguments: { id: COUNTER, value: 41 } });
    expect(await home.db.getState(COUNTER)).toMatchObject({ val: 41, user: 'system.user.anna' });

    const { access_token: token } = kept.tokens;
    const elsewhere = await post(`${guarded.url}/mcp`, INITIALIZE, bearer(token));
    expect([elsewhere.status, elsewhere.json.error_description]).toEqual([
      401,
      expect.stringMatching(/another resource/),
    ]);
    // The assistant's token is no login of its owner's: the page asks for the password.
    for (const headers of [bearer(token), { cookie: `access_token=${token}` }])
      expect((await send(`${oauth.url}/mcp/login`, { headers })).status).toBe(200);
  });

  it('keeps a token to the scopes that were asked for', async () => {
    const { provider, kept } = consentingUser('anna', PASSWORD);
    const serverUrl = `${oauth.url}/mcp`;
    await auth(provider, { serverUrl, scope: 'read' });
    await auth(provider, { serverUrl, authorizationCode: kept.code });
    const ai = await home.connect({ to: oauth, era: 'stateless', headers: bearer(kept.tokens.access_token) });
    const names = (await ai.tools()).map(({ name }) => name);
    expect([names.includes('get_states'), names.includes('set_state')]).toEqual([true, false]);
  });
});

it('unloads with web, closes its streams and reports itself disconnected', async () => {
  const stream = await listen(plain, {});
  await Promise.all([guarded, oauth, secure].map((web) => web.stop()));
  await expect.poll(() => home.mcp.isUp()).toBe(true);
  await plain.stop();
  await expect.poll(() => stream.isClosed).toBe(true);
  expect(await home.value('mcp.0.info.connection')).toBe(false);
  expect(home.iobroker.logText().match(/.*(?:warn|error): (?:web|mcp)\.\d.*(?:mcp|extension|ncaught).*/g)).toBeNull();
});
