import { execFile } from 'node:child_process';
import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createServer } from 'node:tls';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ElicitRequestSchema, ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import type { Instance } from '../../src/demo/scratch/instance.js';
import { launchBrowser, photograph, pressButton } from '../support/browser.js';
import { type TestHome, useHome } from '../support/home.js';
import { send } from '../support/http.js';

const COUNTER = '0_userdata.0.Haus.Zaehler';
const LOCK = 'hm-rpc.0.OEQ0500001.1.STATE';
const BARN = 'Barn <b>&"';
const SLOWLY = { timeout: 40_000 };
// The tests run on Node 22. The system's own Node is the older one that the bridge must also run on.
const NODE = existsSync('/usr/bin/node') ? '/usr/bin/node' : process.execPath;

const folder = mkdtempSync(join(tmpdir(), 'iobroker-mcp-bridge-'));
const configFile = join(folder, 'iobroker-mcp/controllers.json');
const [office, barn] = [useHome({ compact: true }), useHome({ compact: true })];
const clients: Client[] = [];
const tokens = { office: '', barn: '' };
let officeMcp: Instance, barnMcp: Instance, browser: Browser, page: Page, fingerprint: string;
let bridge: Awaited<ReturnType<typeof startBridge>>;
/** All that the bridges said and showed. */
let said = '';

async function run(command: string, ...args: string[]) {
  return (await promisify(execFile)(command, args, { cwd: folder })).stdout;
}

async function install() {
  // Without its scripts, or packing would build, and take dist/ away from the tests that run beside this one.
  const manifest = { ...JSON.parse(readFileSync('package.json', 'utf8')), scripts: {} };
  for (const path of manifest.files) cpSync(path, join(folder, 'package', path), { recursive: true });
  writeFileSync(join(folder, 'package/package.json'), JSON.stringify(manifest));
  const tarball = (await run('npm', 'pack', '--silent', './package')).trim();
  await run('npm', 'install', '--prefix', '.', '--ignore-scripts', '--no-audit', '--prefer-offline', `./${tarball}`);
}

async function selfSigned(name: string) {
  const [certPublic, certPrivate] = [join(folder, `${name}.crt`), join(folder, `${name}.key`)];
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=iobroker'.split(' ');
  await run('openssl', ...request, '-out', certPublic, '-keyout', certPrivate);
  return { certPublic, certPrivate };
}

async function secured(home: TestHome, native: object) {
  await home.iobroker.addUser('owner', 'Secret123', ['administrator']);
  const instance = await home.iobroker.addInstance('mcp', { auth: true, ...native });
  const options = { method: 'POST', auth: 'owner:Secret123', headers: { 'content-type': 'application/json' } };
  const body = JSON.stringify({ name: 'Bridge', scopes: ['read', 'control', 'configure'] });
  const { json } = await send(`${instance.url}/api/tokens`, { ...options, body, rejectUnauthorized: false });
  return [instance, json.token as string] as const;
}

const questions: string[] = [];

async function startBridge({ canAsk = false, args = [] as string[] } = {}) {
  const transport = new StdioClientTransport({
    command: NODE,
    args: [join(folder, 'node_modules/.bin/iobroker-mcp'), 'bridge', ...args],
    env: { XDG_CONFIG_HOME: args.length > 0 ? join(folder, 'elsewhere') : folder },
    stderr: 'pipe',
  });
  transport.stderr!.on('data', (chunk) => (said += chunk));
  transport.onmessage = (message) => (said += JSON.stringify(message));
  const client = new Client({ name: 'test', version: '1' }, { capabilities: canAsk ? { elicitation: {} } : {} });
  if (canAsk)
    client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
      questions.push(params.message);
      return { action: 'accept', content: { approve: true } };
    });
  const heard: string[] = [];
  client.fallbackNotificationHandler = async ({ method }) => void heard.push(method);
  clients.push(client);
  await client.connect(transport);
  const call = async (name: string, args = {}) =>
    JSON.parse(((await client.callTool({ name, arguments: args })).content as any)[0].text);
  const toolNames = async () => (await client.listTools()).tools.map(({ name }) => name);
  return { client, heard, call, toolNames };
}

async function press(name: string, within = page.getByRole('region', { name: BARN })) {
  await pressButton(within.getByRole('button', { name, exact: true }));
  said += await page.content();
  return (await page.locator('#result').allInnerTexts()).join();
}

beforeAll(async () => {
  const certificate = await selfSigned('barn');
  fingerprint = new X509Certificate(readFileSync(certificate.certPublic)).fingerprint256;
  [[officeMcp, tokens.office], [barnMcp, tokens.barn], browser] = await Promise.all([
    secured(office, { allowObjectChange: true }),
    secured(barn, { secure: true, ...certificate }),
    launchBrowser(),
    install(),
  ]);
  page = await browser.newPage({ locale: 'en-GB' });
  bridge = await startBridge({ canAsk: true });
}, 600_000);

afterAll(async () => {
  await Promise.all([browser.close(), ...clients.map((client) => client.close())]);
  rmSync(folder, { recursive: true });
});

it('starts empty, and passes the first controller through, with its name', async () => {
  const { client, call, toolNames } = bridge;
  expect(await toolNames()).toHaveLength(6);
  await call('add_controller', { name: 'Office', url: `${officeMcp.url}/`, token: tokens.office });
  const headers = { authorization: `Bearer ${tokens.office}` };
  const direct = (await office.connect({ to: officeMcp, headers })).client as Client;
  expect((await client.listTools()).tools.slice(6)).toEqual((await direct.listTools()).tools);
  const ref = { type: 'ref/resource', uri: 'iobstate://{id}' } as const;
  const survey = (one: Client) =>
    Promise.all([
      one.listResources(),
      one.listResourceTemplates(),
      one.listPrompts(),
      one.getPrompt({ name: 'status_report' }),
      one.complete({ ref, argument: { name: 'id', value: '0_userdata.0.Haus' } }),
      one.readResource({ uri: `iobobject://${COUNTER}` }),
    ]);
  const _meta = { 'iobroker/controller': 'Office' };
  expect(await survey(client)).toEqual((await survey(direct)).map((result) => ({ ...result, _meta })));
  const missing = (one: Client) => one.readResource({ uri: 'iobstate://no.0.such' }).catch((error) => error);
  const { code, message, data } = await missing(direct);
  expect(await missing(client)).toMatchObject({ code, message: `${message} (controller: Office)`, data: { ...data } });
  for (const args of [{ ids: [COUNTER] }, {}]) {
    const { content } = (await direct.callTool({ name: 'get_states', arguments: args })) as any;
    expect(await call('get_states', args)).toEqual({ ...JSON.parse(content[0].text), controller: 'Office' });
  }
  expect((await call('connection_status')).data.instructions).toBe(direct.getInstructions());
  // A start on a busy machine may not wait long enough for them.
  const greeted = async () => (await startBridge({ args: ['--config', configFile] })).client.getInstructions();
  await expect.poll(greeted, SLOWLY).toBe(direct.getInstructions());
});

it('lets the controller ask only a client that can answer', async () => {
  const unlock = { target: 'Haustür', set: { locked: false } };
  await office.db.setState(LOCK, { val: false, ack: true });
  expect((await (await startBridge()).call('control_device', unlock)).code).toBe('approval_required');
  expect(await office.value(LOCK)).toBe(false);
  const { ok, controller } = await bridge.call('control_device', unlock);
  expect([ok, questions]).toEqual([true, [expect.stringContaining(`${controller}: Darf der Assistent`)]]);
  expect(await office.value(LOCK)).toBe(true);
});

it('trusts a self-signed controller once a person has accepted it', async () => {
  await page.goto((await bridge.call('open_setup')).data.url);
  const form = page.locator('#new');
  await form.getByLabel('Name').fill(BARN);
  await form.getByLabel('Address').fill(barnMcp.url);
  await form.getByLabel('Token').fill('wrong');
  expect(await press('Add and test', form)).toContain('not trusted');
  expect(await page.getByRole('region', { name: BARN }).innerText()).toContain(fingerprint);
  await photograph(page, 'bridge');
  expect(await press('Trust this certificate')).toContain('The token is missing, wrong');
  const card = page.getByRole('region', { name: BARN });
  await card.locator('summary').click();
  await card.getByLabel('Token', { exact: true }).fill(tokens.barn);
  expect(await press('Save')).toMatch(/^Saved. Connected to/);
});

it('switches, tells the client, and leaves another bridge where it was', async () => {
  const other = await startBridge();
  bridge.heard.length = 0;
  expect((await bridge.call('select_controller', { name: BARN.toUpperCase() })).data.connected).toBe(true);
  for (const list of ['tools', 'resources', 'prompts'])
    expect(bridge.heard).toContain(`notifications/${list}/list_changed`);
  expect(await bridge.toolNames()).not.toContain('set_object');
  expect(await other.toolNames()).toContain('set_object');
  await bridge.call('set_state', { id: COUNTER, value: 11 });
  await other.call('set_state', { id: COUNTER, value: 22 });
  expect([await barn.value(COUNTER), await office.value(COUNTER)]).toEqual([11, 22]);
});

it('restores subscriptions after a restart of the controller', async () => {
  const { client, call, heard } = bridge;
  await client.subscribeResource({ uri: `iobstate://${COUNTER}` });
  await barnMcp.stop();
  expect(await call('set_state', { id: COUNTER, value: 33 })).toMatchObject({ code: 'unavailable' });
  heard.length = 0;
  await barnMcp.start();
  await expect.poll(() => heard, SLOWLY).toContain('notifications/resources/updated');
  expect(await barn.value(COUNTER)).toBe(11);
  heard.length = 0;
  await barn.db.setState(COUNTER, { val: 44, ack: true });
  await expect.poll(() => heard).toContain('notifications/resources/updated');
});

it('brings back the tools of a controller that was down at the start, went down later, or restarted', async () => {
  await barnMcp.stop();
  const { client, toolNames, call } = await startBridge();
  let known = await toolNames();
  client.setNotificationHandler(ToolListChangedNotificationSchema, async () => void (known = await toolNames()));
  expect(known).toHaveLength(6);
  expect((await call('connection_status')).data.problem.hint).toContain('Start ioBroker');
  await barnMcp.start();
  await expect.poll(() => known, SLOWLY).toContain('set_state');
  await barnMcp.stop();
  known = await toolNames();
  expect(known).toHaveLength(6);
  await barnMcp.start();
  await expect.poll(() => known, SLOWLY).toContain('set_state');
  await barnMcp.stop();
  known = [];
  await barnMcp.start();
  await expect.poll(() => known, SLOWLY).toContain('set_state');
  await client.close();
});

it('keeps a pin to its controller, and sends nothing to another certificate', async () => {
  const { call } = bridge;
  await call('add_controller', { name: 'Twin', url: barnMcp.url, token: tokens.barn });
  expect((await call('select_controller', { name: 'twin' })).data.problem.error).toContain('not trusted');
  const { certPublic, certPrivate } = await selfSigned('other');
  let [received, closed] = ['', 0];
  const server = createServer({ cert: readFileSync(certPublic), key: readFileSync(certPrivate) }, (socket) =>
    socket.on('data', (chunk) => (received += chunk)).on('error', () => {}),
  ).on('connection', (socket) => socket.on('close', () => closed++));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const origin = `https://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const config = JSON.parse(readFileSync(configFile, 'utf8'));
  Object.assign(config.controllers.at(-1), { url: origin, pin: { origin, sha256: fingerprint } });
  writeFileSync(configFile, JSON.stringify(config));
  expect((await call('set_state', { id: COUNTER, value: 1 })).error).toContain('not the pinned one');
  await expect.poll(() => closed).toBeGreaterThan(0);
  expect(received).toBe('');
  expect((await call('remove_controller', { name: 'TWIN' })).data).toEqual({ removed: 'Twin' });
});

it('closes the setup page to other sites and hosts, and gives each bridge its own', async () => {
  const url = page.url();
  const { origin } = new URL(url);
  const csrf = await page.locator('#new [name=csrf]').inputValue();
  const id = JSON.parse(readFileSync(configFile, 'utf8')).controllers[0].id;
  const post = (fields: object, headers: object) =>
    send(url, {
      method: 'POST',
      headers: { 'content-type': 'application/x-www-form-urlencoded', ...headers },
      body: String(new URLSearchParams({ action: 'test', id, ...fields })),
    });
  const answers = await Promise.all([
    post({ csrf }, { origin }),
    post({ csrf: 'x' }, { origin }),
    post({ csrf }, { origin: 'https://other.example' }),
    post({ csrf }, {}),
    send(url, { headers: { host: 'other.example' } }),
    send(origin),
  ]);
  expect(answers.map(({ status }) => status)).toEqual([303, 403, 403, 403, 403, 403]);
  expect(answers[0].headers['content-security-policy']).toContain("default-src 'none'");
  const second = (await (await startBridge()).call('open_setup')).data.url;
  expect(new URL(second).origin).not.toBe(origin);
  const german = await browser.newPage({ locale: 'de-DE' });
  await german.goto(second);
  expect(await german.locator('h1').innerText()).toBe('Deine Controller');
});

it('does not move a token to a new address, removes a controller, and has never shown a token', async () => {
  const card = page.getByRole('region', { name: BARN });
  await card.locator('summary').click();
  await card.getByLabel('Address').fill(officeMcp.url);
  await press('Save');
  expect(await card.locator('.problem').innerText()).toContain('belongs to the old address');
  await press('Remove');
  expect(await press('Remove', page.locator('main'))).toBe(`“${BARN}” is removed.`);
  expect((await bridge.call('list_controllers')).data.controllers).toMatchObject([{ name: 'Office' }]);
  expect(said).toContain('Office');
  for (const token of Object.values(tokens)) expect(said).not.toContain(token);
});
