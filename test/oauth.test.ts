import { auth as statelessAuth } from '@modelcontextprotocol/client';
import { auth } from '@modelcontextprotocol/sdk/client/auth.js';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { LIMITS } from '../src/common/limits.js';
import { startDemoHome } from '../src/demo/demo-home.js';
import { freePort } from '../src/demo/scratch/ports.js';
import { ERAS } from './support/clients.js';
import { stateObject, TestHome } from './support/home.js';
import { EventStream, INITIALIZE, JSON_HEADERS, open, post, send, statelessRequest } from './support/http.js';
import { authorization, CALLBACK, memoryAuthProvider, Person, postForm } from './support/oauth.js';

const OWNER = { username: 'owner', password: 'owner pass:word' };
const GUEST = { username: 'guest', password: 'guest password' };
const LAMP = '0_userdata.0.lamp';
const PUBLIC_ADDRESS = '93.184.216.34';
const DOCUMENT = 'https://app.example/client.json';
const NOT_PUBLIC = ['private.example', 'mixed.example', 'mapped.example', 'nas.local', 'localhost', '[::1]'].map(
  (host) => `https://${host}/client.json`,
);
const BAD_DOCUMENTS = {
  'https://app.example/other-id.json': { client_id: DOCUMENT },
  'https://app.example/large.json': { padding: 'x'.repeat(LIMITS.oauthClientDocumentBytes) },
  'https://app.example/secret.json': { token_endpoint_auth_method: 'client_secret_post' },
  'https://app.example/script.json': { redirect_uris: ['javascript:alert(1)'] },
};
const documentAt = (url: string, rest = {}) => [
  url,
  { client_id: url, client_name: 'Published app', redirect_uris: ['http://127.0.0.1/callback'], ...rest },
];
const INTERNET = {
  names: {
    'app.example': [PUBLIC_ADDRESS],
    'private.example': ['192.168.1.5'],
    'mixed.example': [PUBLIC_ADDRESS, '127.0.0.1'],
    'mapped.example': ['::ffff:10.0.0.1'],
    'nas.local': [PUBLIC_ADDRESS],
  },
  documents: Object.fromEntries([
    documentAt(DOCUMENT, {
      grant_types: ['authorization_code', 'urn:ietf:params:oauth:grant-type:device_code'],
      sector_identifier_uri: 'https://app.example/sector.json',
    }),
    ...NOT_PUBLIC.map((url) => documentAt(url)),
    ...Object.entries(BAD_DOCUMENTS).map(([url, rest]) => documentAt(url, rest)),
  ]),
};
const legacyClient = (client_id: string) => ({
  _id: `mcp.0.oauth.clients.${client_id}`,
  type: 'config',
  common: { name: 'Old' },
  native: { client: { client_id, client_name: 'Old', client_id_issued_at: 1_750_000_000, redirect_uris: [CALLBACK] } },
});

const home = new TestHome();
let base: string;
let internetFile: string;
let addresses = 0;

beforeAll(async () => {
  const objects = [stateObject(LAMP), legacyClient('kept'), legacyClient('removed')] as ioBroker.Object[];
  home.demo = await startDemoHome({ drift: false, adapters: [], objects });
  await home.iobroker.addUser(OWNER.username, OWNER.password, ['administrator']);
  await home.iobroker.addGroup('viewers', { object: { list: true, read: true }, state: { list: true, read: true } });
  await home.iobroker.addUser(GUEST.username, GUEST.password, ['viewers']);
  internetFile = join(home.iobroker.folder, 'internet.json');
  writeFileSync(internetFile, JSON.stringify(INTERNET));
  const preload = new URL(`support/offline-internet.mjs?file=${encodeURIComponent(internetFile)}`, import.meta.url);
  home.mcp = await home.iobroker.addInstance(
    'mcp',
    { auth: true, oauth: true, trustedProxies: 'loopback' },
    { common: { nodeProcessParams: [`--import=${preload.href}`] } },
  );
  base = home.mcp.url;
  // The file exists only if the preload ran. Without it no test may name another host.
  expect(fetched()).toEqual([]);
});
afterAll(() => home.stop());

const fetched = () => readFileSync(`${internetFile}.fetched`, 'utf8').split('\n').filter(Boolean);
const newAddress = () => ({ 'x-forwarded-for': `10.1.${++addresses >> 8}.${addresses & 255}` });
const basic = (name: string, secret: string) => ({ authorization: `Basic ${btoa(`${name}:${secret}`)}` });
const bearer = (token: string) => ({ authorization: `Bearer ${token}` });
const statusWith = async (token: string) => (await post(`${base}/mcp`, INITIALIZE, bearer(token))).status;
const token = (form: Record<string, string>, headers = {}) => postForm(`${base}/oauth/token`, form, headers);
const refresh = ({ client_id, refresh_token }: Record<string, string>, rest = {}) =>
  token({ grant_type: 'refresh_token', client_id: client_id!, refresh_token: refresh_token!, ...rest });
const register = (metadata = {}, headers = newAddress()) =>
  post(`${base}/oauth/register`, { client_name: 'App', redirect_uris: [CALLBACK], ...metadata }, headers);
const newClient = async (metadata = {}): Promise<string> => (await register(metadata)).json.client_id;
const authorize = (parameters: Record<string, string>) => authorization(`${base}/oauth/authorize`, parameters);

async function api(method: string, path: string, body?: object, login = OWNER) {
  const headers = { ...JSON_HEADERS, ...basic(login.username, login.password) };
  const answer = await send(`${base}/api/${path}`, { method, headers, body: JSON.stringify(body) });
  return { ...answer, json: answer.body && JSON.parse(answer.body) };
}

/** The form that trades a fresh code for tokens. */
async function codeForm(parameters: Record<string, string> = {}, login = OWNER, ticked?: string[]) {
  const { client_id = await newClient(), redirect_uri = CALLBACK } = parameters;
  const { url, verifier } = authorize({ ...parameters, client_id });
  const code = (await new Person(login).allow(url, ticked)).searchParams.get('code')!;
  return { grant_type: 'authorization_code', client_id, redirect_uri, code, code_verifier: verifier };
}

async function signIn(...wanted: Parameters<typeof codeForm>) {
  const form = await codeForm(...wanted);
  const { json } = await token(form);
  expect(json).toMatchObject({ access_token: expect.any(String), refresh_token: expect.any(String) });
  return { ...json, client_id: form.client_id };
}

async function openStream(accessToken: string) {
  const { message, headers } = statelessRequest('subscriptions/listen', { notifications: { toolsListChanged: true } });
  const all = { ...JSON_HEADERS, ...headers, ...bearer(accessToken) };
  const response = await open(`${base}/mcp`, { method: 'POST', headers: all, body: JSON.stringify(message) });
  expect(response.statusCode).toBe(200);
  return new EventStream(response);
}

describe('discovery', () => {
  it('leads from a 401 to the server, with and without the path', async () => {
    const { headers } = await post(`${base}/mcp`, INITIALIZE);
    const named = /resource_metadata="([^"]+)"/.exec(headers['www-authenticate']!)![1]!;
    for (const url of [named, `${base}/.well-known/oauth-protected-resource`])
      expect((await send(url)).json).toMatchObject({ resource: `${base}/mcp`, authorization_servers: [base] });
    expect((await send(`${base}/.well-known/oauth-authorization-server`)).json).toMatchObject({
      issuer: base,
      code_challenge_methods_supported: ['S256'],
      client_id_metadata_document_supported: true,
      token_endpoint_auth_methods_supported: expect.arrayContaining(['none', 'client_secret_post']),
    });
  });

  it('passes the authorization scenarios of the conformance suite', async () => {
    const options = ['--url', base, '--client-id', await newClient(), '--resource', `${base}/mcp`];
    const program = ['node_modules/.bin/conformance', 'authorization', ...options, '--port', `${await freePort()}`];
    const suite = spawn(process.execPath, program, { timeout: 90_000 });
    const exit = once(suite, 'close');
    let output = '';
    suite.stdout.on('data', (chunk) => (output += chunk));
    const url = () => /^http\S+code_challenge\S+$/m.exec(output)?.[0];
    await expect.poll(url).toBeDefined();
    await send((await new Person(OWNER).allow(url()!)).href);
    expect((await exit)[0], output).toBe(0);
    expect(output).toMatch(/authorization-code-grant: [1-9]\d* passed, 0 failed/);
    expect(output).toMatch(/metadata-endpoint: [1-9]\d* passed, 0 failed/);
  });
});

describe('the code flow', () => {
  it.each(ERAS)('signs in, writes and refreshes with the official client for %s', async (era) => {
    const authProvider = memoryAuthProvider();
    await expect(home.connect({ era, authProvider })).rejects.toThrow(/unauthorized/i);
    const { searchParams } = await new Person(OWNER).allow(authProvider.kept.authorizationUrl);
    expect(searchParams.get('iss')).toBe(base);
    const answer = { serverUrl: `${base}/mcp`, authorizationCode: searchParams.get('code')!, iss: base };
    await (era === 'sessions' ? auth : statelessAuth)(authProvider, answer);
    const first = { ...authProvider.kept.tokens };
    expect(first).toMatchObject({ expires_in: 3600, scope: 'read control configure' });
    const ai = await home.connect({ era, authProvider });
    authProvider.kept.tokens.access_token = 'expired';
    await ai.data('set_state', { id: LAMP, value: era.length });
    expect(await home.value(LAMP)).toBe(era.length);
    expect(authProvider.kept.tokens.refresh_token).not.toBe(first.refresh_token);
    await ai.close();
  });

  it("gives no more than the person's rights and the ticked scopes", async () => {
    const guest = await home.connect({ headers: bearer((await signIn({}, GUEST)).access_token) });
    await guest.data('get_states', { ids: [LAMP] });
    const write = () => guest.failure('set_state', { id: LAMP, value: 99 });
    expect(await home.writesDuring(write)).toEqual({});
    const reader = await signIn({ scope: 'read control' }, OWNER, ['read', 'configure']);
    expect(reader.scope).toBe('read');
    const { message, headers } = statelessRequest('tools/call', {
      name: 'set_state',
      arguments: { id: LAMP, value: 1 },
    });
    expect((await post(`${base}/mcp`, message, { ...headers, ...bearer(reader.access_token) })).status).toBe(403);
    expect((await refresh(reader, { scope: 'control' })).json.error).toBe('invalid_scope');
    expect((await refresh(reader, { scope: 'openid read control' })).json.scope).toBe('read');
  });

  it('always asks, in German too, and lets the person switch user or decline', async () => {
    const client_id = await newClient({ client_name: '<b>App</b>\u202e' });
    const person = new Person(OWNER, { 'accept-language': 'de' });
    await person.allow(authorize({ client_id }).url);
    await person.visit(authorize({ client_id }).url);
    for (const text of ['„&lt;b&gt;App&lt;/b&gt;“', '>owner<', '127.0.0.1:47999', 'Erlauben'])
      expect(person.page.body).toContain(text);
    expect(person.page.headers['x-frame-options']).toBe('DENY');
    expect((await person.decide('allow', [])).page.body).toContain('mindestens eines');
    await person.submit('/logout', []);
    await person.submit('/login', Object.entries(GUEST));
    expect(person.page.body).toContain('>guest<');
    const consent = person.url;
    const { searchParams } = (await person.decide('deny')).url;
    expect(Object.fromEntries(searchParams)).toMatchObject({ error: 'access_denied', state: 'the state', iss: base });
    expect((await person.visit(consent)).page.body).toContain('abgelaufen');
  });

  it('takes consent only from the form, in the browser that began', async () => {
    const person = await new Person(OWNER).reachConsent(authorize({ client_id: await newClient() }).url);
    expect((await new Person(GUEST).reachConsent(person.url)).page.body).toContain('another browser');
    const form = Object.entries({ decision: 'allow', scope: 'read' });
    expect((await person.visit(person.url, form)).page.status).toBe(403);
  });

  it.each([
    [{ code_challenge_method: 'plain' }, 'invalid_request'],
    [{ code_challenge: '', code_challenge_method: '' }, 'invalid_request'],
    [{ response_type: 'token' }, 'unsupported_response_type'],
    [{ resource: 'https://other.example/mcp' }, 'invalid_target'],
    [{ prompt: 'none' }, 'consent_required'],
  ])('sends %j back as %s', async (parameters, error) => {
    const { url } = await new Person(OWNER).visit(authorize({ client_id: await newClient(), ...parameters }).url);
    expect(url.href).toContain(`error=${error}`);
  });

  it('shows its own page rather than go to an unregistered address', async () => {
    const stray = { client_id: await newClient(), redirect_uri: 'https://other.example/callback' };
    for (const parameters of [stray, { client_id: 'unknown' }, { client_id: 'ioBroker' }]) {
      const { page } = await new Person(OWNER).visit(authorize(parameters).url);
      expect(page).toMatchObject({ status: 400, body: expect.stringContaining('Sign-in failed · ioBroker MCP') });
    }
  });

  it('trades a code once, for its own verifier, client and resource', async () => {
    const form = await codeForm();
    for (const wrong of [{ code_verifier: 'x'.repeat(43) }, { client_id: await newClient() }])
      expect((await token({ ...form, ...wrong })).json.error).toBe('invalid_grant');
    const { access_token } = (await token(form)).json;
    expect(await statusWith(access_token)).toBe(200);
    expect((await token(form)).json.error).toBe('invalid_grant');
    expect(await statusWith(access_token)).toBe(401);
    const foreign = { ...(await codeForm()), resource: 'https://other.example/mcp' };
    expect((await token(foreign)).json.error).toBe('invalid_target');
  });

  it('tells a person in their language that their address has asked too often', async () => {
    const headers = { ...newAddress(), accept: 'text/html', 'accept-language': 'de' };
    const ask = () => send(`${base}/oauth/authorize`, { headers });
    await Promise.all(Array.from({ length: LIMITS.oauthRequestsPerMinute }, ask));
    expect(await ask()).toMatchObject({ status: 429, body: expect.stringMatching(/Warte eine Minute[^]*<a /) });
  });
});

describe('a second click on the consent page', () => {
  const ALLOW = Object.entries({ decision: 'allow', scope: 'read' });
  const DENY = Object.entries({ decision: 'deny' });

  async function atConsent() {
    const client_id = await newClient();
    const { url, verifier } = authorize({ client_id });
    const person = await new Person(OWNER, newAddress()).reachConsent(url);
    const [page, csrf] = [person.url.href, /name="csrf" value="([^"]+)"/.exec(person.page.body)![1]!];
    const form = { grant_type: 'authorization_code', client_id, redirect_uri: CALLBACK, code_verifier: verifier };
    return {
      person,
      click: async (fields: string[][]) => (await person.visit(page, [['csrf', csrf], ...fields])).url,
      /** The browser drops the answer, and does not follow it. */
      cutShort: (fields: string[][]) => postForm(page, [['csrf', csrf], ...fields], { cookie: person.cookie }),
      trade: async (callback: URL) => (await token({ ...form, code: callback.searchParams.get('code')! })).json,
      grants: async () => (await api('GET', 'grants')).json.filter(({ clientId }: any) => clientId === client_id),
    };
  }

  it('leaves one grant when the first clicks were cut short', async () => {
    const { click, cutShort, trade, grants } = await atConsent();
    await Promise.all([cutShort(ALLOW), cutShort(ALLOW), cutShort(ALLOW)]);
    expect(await statusWith((await trade(await click(ALLOW))).access_token)).toBe(200);
    expect(await grants()).toHaveLength(1);
  });

  it('sends the same code again, which gives the same tokens twice', async () => {
    const { click, trade, grants } = await atConsent();
    const [first, second] = [await click(ALLOW), await click(ALLOW)];
    expect(second.href).toBe(first.href);
    const [one, other] = await Promise.all([trade(first), trade(second)]);
    expect([other, await statusWith(one.access_token), (await grants()).length]).toEqual([one, 200, 1]);
  });

  it('does not send a code again that the client has traded', async () => {
    const { person, click, trade } = await atConsent();
    const { access_token } = await trade(await click(ALLOW));
    expect([(await click(ALLOW)).origin, await statusWith(access_token)]).toEqual([base, 200]);
    expect(person.page.body).toContain('already allowed');
  });

  it('repeats a no, and never turns one into a code', async () => {
    const twice = await atConsent();
    expect((await twice.click(DENY)).href).toBe((await twice.click(DENY)).href);
    expect([(await twice.click(ALLOW)).origin, await twice.grants()]).toEqual([base, []]);
    const inTime = await atConsent();
    await inTime.cutShort(ALLOW);
    expect([(await inTime.click(DENY)).searchParams.get('error'), await inTime.grants()]).toEqual([
      'access_denied',
      [],
    ]);
    const tooLate = await atConsent();
    await tooLate.click(ALLOW);
    expect((await tooLate.click(DENY)).origin).toBe(base);
    expect(tooLate.person.page.body).toContain('already allowed');
  });

  it('gives the code to no other browser', async () => {
    const { person, click } = await atConsent();
    const resume = person.url.href.replace('consent', 'authorize');
    await click(ALLOW);
    expect((await new Person(OWNER).visit(resume)).page.status).toBe(400);
  });
});

describe('a refresh token that is used again', () => {
  it('gives the same tokens, also at the same moment, until those have been refreshed', async () => {
    const first = await signIn();
    const answers = await Promise.all(Array.from({ length: 8 }, () => refresh(first)));
    answers.push(await refresh(first));
    expect(new Set(answers.map(({ status, body }) => `${status} ${body}`)).size).toBe(1);
    const second = { ...first, ...answers[0]!.json };
    expect([await statusWith(second.access_token), await statusWith(second.refresh_token)]).toEqual([200, 401]);
    const third = { ...first, ...(await refresh(second)).json };
    expect(await statusWith(third.access_token)).toBe(200);
    expect((await refresh(first)).json.error).toBe('invalid_grant');
    expect(await statusWith(third.access_token)).toBe(401);
    for (const tokens of [second, third]) expect((await refresh(tokens)).json.error).toBe('invalid_grant');
  });

  it('ends the grant once the grace is over, which repeating does not prolong', async () => {
    const first = await signIn();
    const second = { ...first, ...(await refresh(first)).json };
    await expect.poll(async () => (await refresh(first)).json.error, { interval: 1000 }).toBe('invalid_grant');
    expect(await statusWith(second.access_token)).toBe(401);
    expect((await refresh(second)).json.error).toBe('invalid_grant');
  });

  it("gives nothing without the client's secret, or after the grant was revoked", async () => {
    const { id, secret } = (await api('POST', 'clients', { name: 'Confidential', redirectUris: [CALLBACK] })).json;
    const client = { client_id: id, client_secret: secret };
    const first = { ...client, ...(await token({ ...(await codeForm({ client_id: id })), ...client })).json };
    const { refresh_token } = (await refresh(first, client)).json;
    for (const wrong of [{}, { client_secret: 'wrong' }]) expect((await refresh(first, wrong)).status).toBe(401);
    expect((await refresh(first, { client_id: await newClient() })).json.error).toBe('invalid_grant');
    expect((await refresh(first, client)).json.refresh_token).toBe(refresh_token);
    await postForm(`${base}/oauth/revoke`, { ...client, token: refresh_token });
    expect((await refresh(first, client)).json.error).toBe('invalid_grant');
  });
});

describe('what real clients do', () => {
  const CURSOR = ['cursor://anysphere.cursor-mcp/oauth/callback', 'https://www.cursor.com/callback', CALLBACK];

  it.each([
    ['another loopback port', { redirect_uris: ['http://127.0.0.1:1234/callback'] }, {}, 'read control'],
    ['no port', { redirect_uris: ['http://localhost/cb'] }, { redirect_uri: 'http://localhost:5/cb' }, 'read control'],
    ...CURSOR.map((uri) => [
      uri,
      { redirect_uris: CURSOR, application_type: 'web' },
      { redirect_uri: uri },
      'read control',
    ]),
    ['https on loopback beside http', { redirect_uris: ['https://localhost/cb', CALLBACK] }, {}, 'read control'],
    ['OpenID scopes', { scope: 'openid email' }, { scope: 'openid email profile', nonce: 'n' }, 'read control'],
    ['a wider scope than registered', { scope: 'read' }, { scope: 'offline_access read configure' }, 'read configure'],
  ] as [string, object, Record<string, string>, string][])('%s', async (_name, metadata, parameters, scope) => {
    const tokens = await signIn({ client_id: await newClient(metadata), ...parameters });
    expect(tokens.scope).toBe(scope);
    expect(await statusWith(tokens.access_token)).toBe(200);
  });

  it.each(['/mcp/', '/mcp?toolsets=home', ''])('names the resource with the path "%s"', async (path) => {
    const resource = base + path;
    const form = await codeForm({ resource });
    const tokens = { ...form, ...(await token({ ...form, resource })).json };
    expect(await statusWith((await refresh(tokens, { resource })).json.access_token)).toBe(200);
  });

  it('falls back to the routes at the root, from a page of another origin', async () => {
    const origin = { origin: 'https://inspector.example' };
    const { client_id } = (await post(`${base}/register`, { redirect_uris: [CALLBACK] }, origin)).json;
    const { url, verifier } = authorization(`${base}/authorize`, { client_id });
    const code = (await new Person(OWNER).allow(url)).searchParams.get('code')!;
    const form = { grant_type: 'authorization_code', client_id, code, code_verifier: verifier, redirect_uri: CALLBACK };
    const allowed = { 'access-control-allow-origin': '*' };
    expect(await postForm(`${base}/token`, form, origin)).toMatchObject({ status: 200, headers: allowed });
    for (const path of ['/oauth/token', '/register', '/.well-known/oauth-protected-resource/mcp'])
      expect(await send(base + path, { method: 'OPTIONS', headers: origin })).toMatchObject({
        status: 204,
        headers: allowed,
      });
  });
});

describe('clients', () => {
  it('are added by hand with a secret, and removed with their grants', async () => {
    const { id, secret } = (await api('POST', 'clients', { name: 'By hand', redirectUris: [CALLBACK] })).json;
    const form = await codeForm({ client_id: id });
    for (const wrong of [{}, { client_secret: 'wrong' }]) expect((await token({ ...form, ...wrong })).status).toBe(401);
    const first = (await token({ ...form, client_secret: secret })).json;
    const { json } = await token(
      { grant_type: 'refresh_token', refresh_token: first.refresh_token },
      basic(id, secret),
    );
    expect(await statusWith(json.access_token)).toBe(200);
    const listed = await api('GET', 'clients');
    expect(listed.json).toContainEqual(expect.objectContaining({ id, source: 'administrator', confidential: true }));
    expect(listed.body).not.toMatch(/secret/i);
    expect((await api('DELETE', `clients/${id}`)).status).toBe(204);
    expect(await statusWith(json.access_token)).toBe(401);
    expect((await api('DELETE', `clients/${id}`)).status).toBe(404);
  });

  it('are managed by administrators only, as OpenAPI describes', async () => {
    for (const path of ['clients', 'grants']) expect((await api('GET', path, undefined, GUEST)).status).toBe(403);
    expect(Object.keys((await api('GET', 'openapi.json')).json.paths)).toEqual(
      expect.arrayContaining(['/api/clients', '/api/clients/{id}', '/api/grants', '/api/grants/{id}']),
    );
  });

  it.each(['http://other.example/cb', 'javascript:alert(1)', 'https://a.example/#x', '/cb', 5])(
    'cannot return to %s',
    async (uri) => {
      expect((await register({ redirect_uris: [uri] })).json.error).toBe('invalid_redirect_uri');
      expect((await api('POST', 'clients', { name: 'Bad', redirectUris: [uri] })).status).toBe(400);
    },
  );

  it('in use outlast a flood of registrations', async () => {
    const [unused, tokens, asked] = [await newClient(), await signIn(), await newClient()];
    const person = await new Person(OWNER).reachConsent(authorize({ client_id: asked }).url);
    const address = newAddress();
    for (let count = 0; count < LIMITS.oauthRegistrationsPerMinute; count++)
      expect((await register({ client_name: 'Flood' }, address)).status).toBe(201);
    expect(await register({}, address)).toMatchObject({ status: 429, headers: { 'retry-after': expect.any(String) } });
    for (let count = 0; count < LIMITS.oauthUnusedClients; count++) await register({ client_name: 'Flood' });
    const clients: { id: string; name: string }[] = (await api('GET', 'clients')).json;
    expect(clients.filter(({ name }) => name === 'Flood')).toHaveLength(LIMITS.oauthUnusedClients);
    expect(clients.map(({ id }) => id)).not.toContain(unused);
    expect((await refresh(tokens)).status).toBe(200);
    expect((await person.decide('allow')).url.searchParams.has('code')).toBe(true);
  });

  it('may describe themselves in a document at a public address', async () => {
    const { page } = await new Person(OWNER).reachConsent(authorize({ client_id: DOCUMENT }).url);
    expect(page.body).toMatch(/Published app[^]*>app\.example</);
    expect((await refresh(await signIn({ client_id: DOCUMENT }))).status).toBe(200);
    for (const client_id of [...NOT_PUBLIC, ...Object.keys(BAD_DOCUMENTS)])
      expect((await send(authorize({ client_id }).url)).body, client_id).toContain('invalid_client:');
    expect([...new Set(fetched())]).toEqual([DOCUMENT, ...Object.keys(BAD_DOCUMENTS)]);
  });
});

describe('the password grant', () => {
  const form = { grant_type: 'password', client_id: 'ioBroker', ...OWNER };

  it('gives scripts tokens that refresh', async () => {
    const { json } = await token(form);
    expect(json).toMatchObject({ token_type: 'Bearer', expires_in: 3600, scope: 'read control configure' });
    expect(await statusWith(json.access_token)).toBe(200);
    expect(await statusWith((await refresh({ ...form, ...json })).json.access_token)).toBe(200);
    expect((await token({ ...form, scope: 'read' })).json.scope).toBe('read');
    expect((await token({ ...form, scope: 'raed' })).json.error).toBe('invalid_scope');
    expect((await token({ ...form, client_id: await newClient() })).json.error).toBe('unauthorized_client');
  });

  it('throttles wrong passwords', async () => {
    const address = newAddress();
    const guess = () => token({ ...form, username: 'nobody' }, address);
    for (let count = 0; count < LIMITS.wrongPasswordsPerAddress; count++)
      expect((await guess()).json.error).toBe('invalid_grant');
    expect(await guess()).toMatchObject({ status: 429, headers: { 'retry-after': expect.any(String) } });
  });
});

describe('access, refresh and streams end', () => {
  type Ending = (tokens: Record<string, string>, username: string) => Promise<unknown>;
  const endings: Record<string, Ending> = {
    'revoking the refresh token': ({ client_id, refresh_token }) =>
      postForm(`${base}/oauth/revoke`, { client_id: client_id!, token: refresh_token! }),
    'revoking the access token alone': ({ access_token }) => postForm(`${base}/oauth/revoke`, { token: access_token! }),
    'revoking the grant': async ({ client_id }) => {
      const grant = (await api('GET', 'grants')).json.find(({ clientId }: any) => clientId === client_id);
      expect(grant).toMatchObject({ clientName: 'App', scopes: ['read', 'control'], lastUsedAt: expect.any(String) });
      await api('DELETE', `grants/${grant.id}`);
    },
    'a new password': (_tokens, username) => home.iobroker.addUser(username, 'another password'),
    'disabling the user': async (_tokens, username) => {
      const user: any = await home.db.getObject(`system.user.${username}`);
      await home.db.setObject(user._id, { ...user, common: { ...user.common, enabled: false } });
    },
  };

  it.each(Object.keys(endings))('by %s', async (name) => {
    const login = { username: name.replaceAll(' ', '_'), password: 'a password' };
    await home.iobroker.addUser(login.username, login.password, ['viewers']);
    await expect.poll(async () => (await api('GET', 'grants', undefined, login)).status).toBe(403);
    const tokens = await signIn({}, login);
    const stream = await openStream(tokens.access_token);
    await endings[name]!(tokens, login.username);
    await expect.poll(() => stream.isClosed).toBe(true);
    expect(await statusWith(tokens.access_token)).toBe(401);
    expect((await refresh(tokens)).json.error).toBe('invalid_grant');
  });
});

describe('across restarts', () => {
  it('keeps tokens, a sign-in under way and the removal of a 1.1.7 client through kill -9, with no secret on disk', async () => {
    const form = await codeForm({ client_id: 'kept' });
    const tokens = { ...form, ...(await token(form)).json };
    const renewed = (await refresh(await signIn())).json;
    const { client_secret } = (await register({ token_endpoint_auth_method: 'client_secret_basic' })).json;
    const person = await new Person(OWNER).reachConsent(authorize({ client_id: 'kept' }).url);
    expect((await api('DELETE', 'clients/removed')).status).toBe(204);
    await home.mcp.kill();

    const folder = join(home.iobroker.dataFolder, 'mcp.0');
    const disk = readdirSync(folder)
      .map((name) => readFileSync(join(folder, name), 'latin1'))
      .join();
    expect(disk).toContain('system.user.owner');
    for (const secret of [form.code, tokens.access_token, tokens.refresh_token, renewed.refresh_token, client_secret])
      expect(disk.includes(secret)).toBe(false);

    await home.mcp.start();
    expect(await statusWith(tokens.access_token)).toBe(200);
    expect((await refresh(tokens)).status).toBe(200);
    expect((await person.decide('allow')).url.searchParams.has('code')).toBe(true);
    const taken = (await api('GET', 'clients')).json.filter(({ source }: any) => source === '1.1.7');
    expect(taken).toMatchObject([{ id: 'kept', name: 'Old' }]);
  });

  it('publishes publicUrl, refuses tokens for the former address, and can close registration', async () => {
    const tokens = await signIn();
    await home.mcp.restart({ publicUrl: 'https://home.example/mcp/', oauthDynamicRegistration: false });
    expect(await statusWith(tokens.access_token)).toBe(401);
    expect((await refresh(tokens)).json.error).toBe('invalid_grant');
    const { json } = await send(`${base}/.well-known/oauth-authorization-server`);
    expect(json.token_endpoint).toBe('https://home.example/oauth/token');
    expect(json).not.toHaveProperty('registration_endpoint');
    const person = await new Person(OWNER).visit(authorize({ client_id: 'kept', prompt: 'none' }).url);
    expect(person.url.searchParams.get('iss')).toBe('https://home.example');
    expect((await register()).status).toBe(403);
    expect((await send(authorize({ client_id: DOCUMENT }).url)).body).toContain('invalid_client:');
  });
});
