import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { Instance } from '../src/demo/scratch/instance.js';
import { freePort } from '../src/demo/scratch/ports.js';
import { ERAS } from './support/clients.js';
import { CookieJar } from './support/cookie-jar.js';
import { encrypted } from './support/encrypted.js';
import { useHome } from './support/home.js';
import { EventStream, INITIALIZE, JSON_HEADERS, open, post, rpc, send, statelessRequest } from './support/http.js';
import { startSsoProvider } from './support/sso-provider.js';

const LIGHT = 'hm-rpc.0.OEQ0100001.1.STATE';
const PASSWORD = 'pass:wörd 1';

const home = useHome({ compact: false }, {});
let secured: Instance;
let provider: Awaited<ReturnType<typeof startSsoProvider>>;

const basic = (user: string, password = PASSWORD) => ({
  authorization: `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`,
});
const bearer = (token: string) => ({ authorization: `Bearer ${token}` });
const api = (method: string, path: string, body?: object, headers: object = basic('boss'), to = secured) =>
  send(`${to.url}/api/${path}`, {
    method,
    headers: { 'content-type': 'application/json', ...headers },
    body: body && JSON.stringify(body),
  });
const newToken = async (fields: object = {}) => (await api('POST', 'tokens', { name: 'Claude', ...fields })).json;
const initialize = (headers: Record<string, string>, query = '') =>
  post(`${secured.url}/mcp${query}`, INITIALIZE, headers);

async function listen(headers: Record<string, string>) {
  const { message, headers: own } = statelessRequest('subscriptions/listen', {
    notifications: { resourceSubscriptions: [`iobstate://${LIGHT}`] },
  });
  const stream = new EventStream(
    await open(`${secured.url}/mcp`, {
      method: 'POST',
      headers: { ...JSON_HEADERS, ...own, ...headers },
      body: JSON.stringify(message),
    }),
  );
  await expect.poll(() => stream.text).toContain('acknowledged');
  return stream;
}

beforeAll(async () => {
  await home.iobroker.addGroup('viewers', { object: { read: true, list: true }, state: { read: true, list: true } });
  await home.iobroker.addUser('boss', PASSWORD, ['administrator']);
  for (const name of ['guest', 'leaver', 'target']) await home.iobroker.addUser(name, PASSWORD, ['viewers']);
  const port = await freePort();
  provider = await startSsoProvider(`http://127.0.0.1:${port}/sso/callback`);
  secured = await home.iobroker.addInstance('mcp', {
    port,
    auth: true,
    allowObjectChange: true,
    trustedProxies: '127.0.0.1',
    ssoIssuer: `${provider.issuer}/`,
    ssoClientId: 'iobroker',
    ssoClientSecret: await encrypted(home.iobroker, 'sso-secret'),
    ssoMappings: [
      { claim: 'email', value: 'Chef@example.com', user: 'Boss' },
      { claim: 'groups', value: 'facility', user: 'guest' },
    ],
  });
});
afterAll(() => provider.close());

describe('credentials', () => {
  it('words a missing header, an unknown token and a disabled one differently, each with the challenge', async () => {
    const { id, token } = await newToken();
    await api('PATCH', `tokens/${id}`, { enabled: false });
    const answers = await Promise.all(
      [{}, bearer('iobmcp_nope'), bearer(token), basic('boss', 'wrong')].map((headers) => initialize(headers)),
    );
    expect(answers.map(({ status, headers }) => [status, headers['www-authenticate']?.split(' ')[0]])).toEqual(
      Array.from({ length: 4 }, () => [401, 'Bearer']),
    );
    expect(answers.map(({ json }) => json.error_description)).toEqual(
      [/missing/, /unknown/, /disabled/, /wrong/].map((text) => expect.stringMatching(text)),
    );
  });

  it('takes none from a query string or a cookie', async () => {
    const { token } = await newToken();
    expect((await initialize(bearer(token))).status).toBe(200);
    expect((await initialize({}, `?access_token=${token}&token=${token}`)).status).toBe(401);
    expect((await initialize({ cookie: `access_token=${token}` })).status).toBe(401);
  });

  it.each(['boss', 'Boss', 'system.user.boss'])('takes Basic for %s', async (name) => {
    expect((await initialize(basic(name))).status).toBe(200);
  });

  it('keeps a session to its user', async () => {
    const session = { 'mcp-session-id': String((await initialize(basic('boss'))).headers['mcp-session-id']) };
    expect((await post(`${secured.url}/mcp`, rpc('ping'), { ...session, ...basic('guest') })).status).toBe(404);
    const { token } = await newToken({ scopes: ['read'] });
    const listed = await post(`${secured.url}/mcp`, rpc('tools/list'), { ...session, ...bearer(token) });
    expect(listed.body).toContain('get_states');
    expect(listed.body).not.toContain('"set_state"');
  });
});

describe('with sign-in off', () => {
  const JWT = `Bearer ${['{"alg":"RS256"}', '{"sub":"anna"}', 'signature'].map((part) => Buffer.from(part).toString('base64url')).join('.')}`;
  const OF_OTHERS = ['Bearer', JWT, basic('proxy-user').authorization, basic('boss', 'of the proxy').authorization];
  const PLACEHOLDERS = ['Bearer none', 'Bearer ${env:IOBROKER_TOKEN}'];
  async function switchWith(authorization: string) {
    const { message, headers } = statelessRequest('tools/call', {
      name: 'set_state',
      arguments: { id: LIGHT, value: true },
    });
    return (await post(`${home.mcp.url}/mcp`, message, { ...headers, authorization })).status;
  }

  it("passes over a proxy's credentials, and over placeholders while no token exists", async () => {
    for (const header of [...OF_OTHERS, ...PLACEHOLDERS]) expect(await switchWith(header), header).toBe(200);
    expect(await switchWith('Bearer iobmcp_removed')).toBe(401);
  });

  it('refuses a mistyped token, and writes nothing', async () => {
    const reader = { name: 'Reader', scopes: ['read'] };
    const { id, token } = (await api('POST', 'tokens', reader, basic('boss'), home.mcp)).json;
    const typos = [
      token.slice(1),
      token.slice(0, -1),
      token.slice(-20),
      token.toUpperCase(),
      `iobmpc${token.slice(6)}`,
    ];
    const wrong = [
      ...typos.map((typo) => `Bearer ${typo}`),
      token,
      token.slice(1),
      `Baerer ${token}`,
      basic('boss', token).authorization,
      ...PLACEHOLDERS,
    ];
    const writes = await home.writesDuring(async () => {
      expect(await switchWith(`Bearer ${token}`)).toBe(403);
      for (const header of wrong) expect(await switchWith(header), header).toBe(401);
    });
    expect(writes).toEqual({});
    for (const header of OF_OTHERS) expect(await switchWith(header), header).toBe(200);
    await api('DELETE', `tokens/${id}`, undefined, basic('boss'), home.mcp);
    expect(await switchWith(`Bearer ${token}`)).toBe(401);
  });
});

describe.each(ERAS)('rights, with %s', (era) => {
  it("gives a guest's token the guest's rights, whatever its scopes", async () => {
    const { token } = await newToken({ user: 'Guest', scopes: 'read control configure' });
    const ai = await home.connect({ to: secured, era, headers: bearer(token) });
    expect((await ai.data('get_states', { ids: [LIGHT] })).states).toHaveLength(1);
    expect(await home.writesDuring(() => ai.failure('set_state', { id: LIGHT, value: false }))).toEqual({});
  });

  it('neither lists nor runs a tool outside the scopes', async () => {
    const { token } = await newToken();
    const ai = await home.connect({ to: secured, era, headers: bearer(token) });
    const names = (await ai.tools()).map(({ name }) => name);
    expect([names.includes('set_state'), names.includes('set_object')]).toEqual([true, false]);
    await ai.data('set_state', { id: LIGHT, value: true });
    await expect
      .poll(async () => (await home.ai.data('get_changes', { ids: [LIGHT] })).changes[0]?.user)
      .toBe('system.user.boss');
    const { message, headers } = statelessRequest('tools/call', {
      name: 'mkdir',
      arguments: { path: '0_userdata.0/x' },
    });
    const refused =
      era === 'stateless'
        ? await post(`${secured.url}/mcp`, message, { ...headers, ...bearer(token) })
        : await post(`${secured.url}/mcp`, rpc('tools/call', { name: 'mkdir' }), bearer(token));
    expect(refused).toMatchObject({
      status: 403,
      headers: { 'www-authenticate': expect.stringMatching(/insufficient_scope.*scope="read control configure"/) },
    });
  });
});

describe('the end of access', () => {
  const editUser = async (name: string, common: object) => {
    const user = (await home.db.getObject(`system.user.${name}`))!;
    await home.db.setObject(user._id, { ...user, common: { ...user.common, ...common } } as never);
  };

  it.each([
    ['a token is removed', 'guest', (id: string) => api('DELETE', `tokens/${id}`)],
    ['its user is disabled', 'leaver', () => editUser('leaver', { enabled: false })],
    ["its user's password changes", 'target', () => home.iobroker.addUser('target', 'another one', [])],
  ])('closes streams and refuses requests when %s', async (_event, user, end) => {
    const { id, token } = await newToken({ user });
    const [stream, bystander] = [await listen(bearer(token)), await listen(basic('boss'))];
    await end(id);
    await expect.poll(() => stream.isClosed).toBe(true);
    expect((await initialize(bearer(token))).status).toBe(401);
    expect(bystander.isClosed).toBe(false);
    bystander.cut();
  });
});

describe('wrong passwords', () => {
  const from = (address: string, password: string) =>
    initialize({ ...basic('guest', password), 'x-forwarded-for': address });

  it('are throttled for each address, however many are sent at once', async () => {
    const statuses = await Promise.all(
      Array.from({ length: 15 }, async (_, index) => (await from('10.0.0.1', `guess ${index}`)).status),
    );
    expect(statuses.filter((status) => status === 401)).toHaveLength(10);
    expect(await from('10.0.0.1', PASSWORD)).toMatchObject({
      status: 429,
      headers: { 'retry-after': expect.stringMatching(/^\d+$/) },
    });
  });

  it('are throttled for each user, without locking the owner out', async () => {
    for (let host = 2; host < 14; host++) await from(`10.0.0.${host}`, 'guess');
    expect([(await from('10.0.1.1', 'guess')).status, (await from('10.0.1.1', 'guess again')).status]).toEqual([
      401, 429,
    ]);
    expect((await from('10.0.2.1', PASSWORD)).status).toBe(200);
  });
});

describe('/api/tokens', () => {
  it('needs an administrator even while sign-in is off', async () => {
    const statusAs = async (headers: object) => (await api('GET', 'tokens', undefined, headers, home.mcp)).status;
    expect([await statusAs({}), await statusAs(basic('guest')), await statusAs(basic('boss'))]).toEqual([
      401, 403, 200,
    ]);
    expect((await api('GET', 'tokens', undefined, bearer((await newToken()).token))).status).toBe(403);
  });

  it('shows a token once, and then its last use', async () => {
    const { id, token, lastUsedAt } = await newToken({ name: ' Cursor ', expiresAt: '+90d' });
    await initialize(bearer(token));
    const { body } = await api('GET', 'tokens');
    expect([lastUsedAt, body.includes(token)]).toEqual([null, false]);
    expect(JSON.parse(body)).toContainEqual(
      expect.objectContaining({ id, name: 'Cursor', lastUsedAt: expect.any(String), expiresAt: expect.any(String) }),
    );
  });

  it('lets a token expire', async () => {
    const { token } = await newToken({ expiresAt: '+1s' });
    await expect.poll(async () => (await initialize(bearer(token))).json.error_description).toMatch(/expired/);
  });

  it.each([
    { name: '' },
    { user: 'nobody' },
    { scopes: ['root'] },
    { expiresAt: 'yesterday' },
    { expiresAt: '01/12/2099' },
    { admin: true },
  ])('refuses %j', async (fields) => {
    expect((await api('POST', 'tokens', { name: 'x', ...fields })).status).toBe(400);
  });

  it('is documented', async () => {
    const { body } = await send(`${secured.url}/api/openapi.json`);
    for (const id of ['addMCPToken', 'getMCPTokens', 'setMCPToken', 'removeMCPToken'])
      expect(body).toContain(`"operationId":"${id}"`);
  });
});

describe('the login page', () => {
  const toNext = (url: URL) => url.pathname !== '/login';

  it('signs in, but not from a forged form and not on to another site', async () => {
    const jar = new CookieJar();
    const page = await jar.visit(`${secured.url}/login?next=//evil.example`, {
      headers: { 'accept-language': 'de-AT' },
    });
    expect(page.text).toContain('Passwort');
    expect(page.headers.get('content-security-policy')).toContain("frame-ancestors 'none'");
    expect((await new CookieJar().submit(page, { username: 'boss', password: PASSWORD })).status).toBe(403);
    expect((await jar.submit(page, { username: '<b>', password: 'x' })).text).toContain('value="&lt;b&gt;"');
    expect((await jar.submit(page, { username: 'boss', password: PASSWORD }, toNext)).url.href).toBe(
      `${secured.url}/console`,
    );
  });

  it('goes on when its form arrives again after the cookie was renewed', async () => {
    const jar = new CookieJar();
    const page = await jar.visit(`${secured.url}/login?next=/console/access`);
    const click = async () => (await jar.submit(page, { username: 'boss', password: PASSWORD })).url.pathname;
    expect([await click(), await click()]).toEqual(['/console/access', '/console/access']);
  });

  it("says in the person's language that it serves only the local network, or not under this name", async () => {
    const headers = { accept: 'text/html', 'accept-language': 'de' };
    const unknown = await send(`${home.mcp.url}/login`, { headers: { ...headers, host: 'other.example' } });
    expect(unknown).toMatchObject({ status: 403, body: expect.stringContaining('nicht auf den Namen other.example') });
    const local = await home.iobroker.addInstance('mcp', { trustedProxies: '127.0.0.1' });
    const outside = await send(`${local.url}/login`, { headers: { ...headers, 'x-forwarded-for': '203.0.113.5' } });
    expect(outside).toMatchObject({ status: 511, body: expect.stringContaining('nur im lokalen Netz') });
    await local.stop();
  });
});

describe('single sign-on', () => {
  async function arrive(login: string, jar = new CookieJar()) {
    const form = await jar.visit(`${secured.url}/sso/start?next=/status`);
    return { jar, callback: (await jar.submit(form, { login }, (url) => url.pathname === '/sso/callback')).url };
  }

  function signedInUsers() {
    const database = new DatabaseSync(join(home.iobroker.dataFolder, secured.id, 'store.sqlite'), { readOnly: true });
    const rows = database
      .prepare("SELECT value ->> 'user' AS user FROM documents WHERE collection = 'logins' ORDER BY rowid")
      .all();
    database.close();
    return rows.map(({ user }) => user);
  }

  it.each([
    ['chef', 'boss'],
    ['tech', 'guest'],
  ])('maps %s to %s, once', async (login, user) => {
    const { jar, callback } = await arrive(login);
    expect((await jar.visit(callback)).url.pathname).toBe('/status');
    expect(signedInUsers().at(-1)).toBe(`system.user.${user}`);
    expect((await jar.visit(callback)).status).toBe(400);
  });

  it.each(['stranger', 'fake-chef'])('refuses %s', async (login) => {
    const { jar, callback } = await arrive(login);
    expect((await jar.visit(callback)).status).toBe(403);
  });

  it('cannot be finished in another browser', async () => {
    expect((await new CookieJar().visit((await arrive('chef')).callback)).status).toBe(400);
  });
});

describe('the store', () => {
  const folder = () => join(home.iobroker.dataFolder, secured.id);

  it('holds only hashes, for its owner alone, and survives a killed adapter', async () => {
    const { token } = await newToken();
    const files = readdirSync(folder()).map((name) => join(folder(), name));
    const stored = files.map((file) => readFileSync(file, 'latin1')).join();
    expect([stored.includes(token), stored.includes(createHash('sha256').update(token).digest('base64url'))]).toEqual([
      false,
      true,
    ]);
    expect(new Set(files.map((file) => statSync(file).mode & 0o777))).toEqual(new Set([0o600]));
    await secured.kill();
    await secured.start();
    expect((await initialize(bearer(token))).status).toBe(200);
  });

  it('reports a damaged file and leaves it alone', async () => {
    await secured.stop();
    const file = join(folder(), 'store.sqlite');
    writeFileSync(file, 'not a database, but long enough to have a header'.repeat(20));
    const before = readFileSync(file);
    await secured.start({ waitUntilConnected: false });
    await expect
      .poll(() => home.iobroker.logText())
      .toMatch(/Not serving. Cannot use .*store.sqlite: file is not a database/);
    expect(readFileSync(file)).toEqual(before);
  });
});
