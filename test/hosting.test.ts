import { execFile } from 'node:child_process';
import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { TLSSocket } from 'node:tls';
import { promisify } from 'node:util';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { describe, expect, it, onTestFinished } from 'vitest';
import { SCENE_ID } from '../src/demo/home/automation.js';
import { LOGGED_IDS } from '../src/demo/home/history.js';
import { CONTROLLER_FOLDER, controllerEnvironment } from '../src/demo/scratch/configuration.js';
import type { Instance } from '../src/demo/scratch/instance.js';
import { Assistant, ERAS } from './support/clients.js';
import { object, useHome } from './support/home.js';
import { INITIALIZE, open, post, statelessRequest, subscriber } from './support/http.js';
import { startRelay } from './support/relay.js';

const COUNTER = '0_userdata.0.Haus.Zaehler';
// An address reserved for documentation. It appears only in headers.
const PUBLIC = '203.0.113.5';
const { native: DEFAULTS } = JSON.parse(readFileSync('io-package.json', 'utf8'));
const ALL_ON = Object.fromEntries(
  Object.keys(DEFAULTS)
    .filter((key) => key.startsWith('allow') && typeof DEFAULTS[key] === 'boolean')
    .map((key) => [key, true]),
);

// In compact mode a further instance starts quickly.
const home = useHome({ adapters: ['history', 'scenes', 'javascript', 'ntfy'] }, ALL_ON);
const add = (native: Record<string, unknown>) => home.iobroker.addInstance('mcp', native);
const initialize = (to: Instance, headers = {}) => post(`${to.url}/mcp`, INITIALIZE, headers);
const statusFrom = async (to: Instance, address: string) =>
  (await initialize(to, { 'x-forwarded-for': address })).status;

async function publishedOrigin(to: Instance, headers = {}) {
  const challenge = (await initialize(to, headers)).headers['www-authenticate'];
  return /resource_metadata="(.*?)\/\.well-known\/oauth-protected-resource\/mcp"/.exec(challenge!)?.[1];
}

describe('behind a proxy', () => {
  const forwarded = { 'x-forwarded-proto': 'https', 'x-forwarded-host': 'proxy.example', 'x-forwarded-for': PUBLIC };
  const signIn = { auth: true, oauth: true };

  it.each(['https://home.example/', ' https://home.example/mcp/ ', 'HTTPS://Home.Example:443/MCP'])(
    'publishes the publicUrl "%s" whatever a request says',
    async (publicUrl) => {
      const to = await add({ ...signIn, publicUrl, trustedProxies: 'localhost' });
      expect(await publishedOrigin(to, forwarded)).toBe('https://home.example');
    },
  );

  it('says why plain http for a remote host is no publicUrl', async () => {
    const native = { publicUrl: 'http://home.example' };
    const instance = await home.iobroker.addInstance('mcp', native, { waitUntilConnected: false });
    await expect.poll(() => home.iobroker.logText()).toMatch(/Not serving.*"publicUrl" is plain http.*in clear/);
    expect(await instance.isUp()).toBe(false);
  });

  it('believes forwarded headers from trusted proxies only', async () => {
    const trusting = await add({ ...signIn, trustedProxies: ['127.0.0.1'] });
    const other = await add({ ...signIn, lanOnly: true, trustedProxies: ['10.0.0.1'] });
    expect(await publishedOrigin(trusting, forwarded)).toBe('https://proxy.example');
    expect(await publishedOrigin(other, forwarded)).toBe(other.url);
  });

  it.each([
    ['sign-in is off', {}, 200],
    ['lanOnly is on', { auth: true, lanOnly: true }, 401],
  ])('answers public addresses with 511 when %s', async (reason, native, localStatus) => {
    const to = await add({ ...native, trustedProxies: ['loopback'] });
    const refused = await initialize(to, { 'x-forwarded-for': PUBLIC });
    expect([refused.status, refused.json.error_description]).toEqual([511, expect.stringContaining(reason)]);
    for (const address of ['2001:db8::1', `192.168.0.9, ${PUBLIC}`]) expect(await statusFrom(to, address)).toBe(511);
    for (const address of ['192.168.0.9', '100.64.0.1', 'fd00::9'])
      expect(await statusFrom(to, address)).toBe(localStatus);
  });
});

it('answers 404 and closes streams while control.enabled is false, without a restart', async () => {
  const to = await add({});
  const url = `${to.url}/mcp`;
  const streams = await Promise.all(ERAS.map(async (era) => (await subscriber(era, url, [`iobstate://${COUNTER}`]))()));
  await home.db.setState(`${to.id}.control.enabled`, { val: false });
  await expect.poll(() => streams.map(({ isClosed }) => isClosed)).toEqual([true, true]);
  expect((await initialize(to)).status).toBe(404);
  expect((await initialize(home.mcp)).status).toBe(200);
  await home.db.setState(`${to.id}.control.enabled`, { val: true });
  await expect.poll(async () => (await initialize(to)).status).toBe(200);
  expect(home.iobroker.logText().split(`Serving MCP at ${url}`)).toHaveLength(2);
});

it('speaks TLS with certificates given as paths', async () => {
  const { folder } = home.iobroker;
  const options = { cwd: folder, env: controllerEnvironment() };
  await promisify(execFile)(process.execPath, [`${CONTROLLER_FOLDER}/iobroker.js`, 'cert', 'create'], options);
  const { certificates }: any = (await home.db.getObject('system.certificates'))!.native;
  const [certPublic, certPrivate] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];
  await writeFile(certPublic, certificates.defaultPublic);
  await writeFile(certPrivate, certificates.defaultPrivate);
  const to = await add({ secure: true, certPublic, certPrivate });
  // The certificate is self-signed for no host, so the test compares it instead.
  const response = await open(`${to.url}/status`, { rejectUnauthorized: false });
  expect((response.socket as TLSSocket).getPeerCertificate().fingerprint256).toBe(
    new X509Certificate(certificates.defaultPublic).fingerprint256,
  );
  expect(response.resume().statusCode).toBe(200);
});

describe('through ioBroker Remote', () => {
  /** One call of each tool, in an order in which each finds what it needs. */
  function callsFor(name: string): Record<string, Record<string, unknown>> {
    const id = `0_userdata.0.${name}`;
    const path = `0_userdata.0/${name}`;
    return {
      home_overview: {},
      find_devices: { query: 'Küchenlicht' },
      control_device: { target: 'Küchenlicht', set: { power: true } },
      get_changes: {},
      list_scenes: {},
      run_scene: { scene: SCENE_ID },
      create_scene: { name, members: [{ id: COUNTER, value: 1 }] },
      history_query: { id: LOGGED_IDS[0] },
      energy_report: { from: 'yesterday' },
      get_outlook: {},
      create_state: { id, type: 'number' },
      set_state: { id, value: 1 },
      set_states: { states: [{ id, value: 2 }] },
      get_states: { ids: [id] },
      get_object: { id },
      set_object: { id, obj: { common: { unit: 'W' } } },
      organize_objects: { targets: [id], add_rooms: ['Keller'] },
      search_objects: { query: name },
      explain_state: { id },
      find_usages: { id },
      undo: {},
      list_actions: {},
      save_automation: { name, enabled: false, triggers: [{ at: '7:00' }], actions: [{ id, value: 3 }] },
      list_automations: {},
      run_automation: { id: name },
      send_message: { text: name },
      delete_automation: { id: name },
      set_logging: { ids: [id], enabled: true },
      create_alias: { target: 'Stehlampe', dry_run: true },
      replace_device: { old: id, new: COUNTER, dry_run: true },
      check_system: {},
      create_backup: { dry_run: true },
      list_backups: {},
      list_jobs: {},
      configure_instance: { id: 'history.0' },
      manage_adapter: { adapter: 'history', action: 'add_instance', dry_run: true },
      control_instance: { id: 'history.0', action: 'start' },
      delete_object: { id },
      list_devices: {},
      list_rooms: {},
      list_functions: {},
      mkdir: { path },
      write_file: { path: `${path}/a.txt`, content: 'a' },
      rename_file: { path: `${path}/a.txt`, new_path: `${path}/b.txt` },
      file_exists: { path: `${path}/b.txt` },
      read_file: { path: `${path}/b.txt` },
      list_files: { path },
      delete_file: { path: `${path}/b.txt` },
      write_log: { message: name },
      get_logs: {},
      list_adapters: {},
      list_hosts: {},
      list_instances: {},
      system_info: {},
      search_adapter_repository: { query: 'hue' },
      ping_host: { host: '127.0.0.1', port: home.mcp.port, count: 1 },
    };
  }

  async function connect(url: string, era: (typeof ERAS)[number]) {
    const ai = await Assistant.connect(url, { era });
    onTestFinished(() => ai.close());
    return ai;
  }

  async function callEveryTool(ai: Assistant, name: string) {
    const calls = callsFor(name);
    expect(Object.keys(calls).toSorted()).toEqual((await ai.tools()).map((tool) => tool.name).toSorted());
    for (const [tool, args] of Object.entries(calls))
      expect.soft(await ai.call(tool, args), tool).toMatchObject({ ok: true });
  }

  it.each(ERAS)('every tool works before and after a restart of the adapter (%s)', async (era) => {
    const relay = await startRelay(`${home.mcp.url}/mcp`);
    onTestFinished(relay.close);
    const before = await connect(relay.url, era);
    await callEveryTool(before, `before_${era}`);
    await home.mcp.restart();
    // The answer that tells a client to start a new session.
    await expect(before.tools()).rejects.toThrow(/Send initialize again/);
    await callEveryTool(await connect(relay.url, era), `after_${era}`);
  });

  describe('as the iot adapter is set to', () => {
    async function relayTo(remoteMcpInstance: string) {
      const id = 'system.adapter.iot.0';
      await home.db.setObject(id, object(id, 'instance', { name: 'iot', enabled: false }, { remoteMcpInstance }));
      const relay = await startRelay(`${home.mcp.url}/mcp`);
      onTestFinished(relay.close);
      onTestFinished(() => home.db.deleteObject(id));
      return relay.url;
    }

    function ask(url: string, method: string, params = {}) {
      const { message, headers } = statelessRequest(method, params);
      return post(url, message, headers);
    }

    async function relayToUs() {
      const url = await relayTo(home.mcp.id);
      await expect.poll(async () => (await ask(url, 'server/discover')).status).toBe(200);
      return url;
    }

    it('revision 2026-07-28 needs no session, and a client can ask its person', async () => {
      const questions: string[] = [];
      const ai = await Assistant.connect(await relayToUs(), {
        era: 'stateless',
        elicit: ({ message }) => {
          questions.push(message);
          return { action: 'accept', content: { approve: true } };
        },
      });
      onTestFinished(() => ai.close());
      await home.mcp.restart();
      await callEveryTool(ai, 'relayed');
      expect(await ai.call('control_device', { target: 'Haustür', set: { locked: false } })).toMatchObject({
        ok: true,
      });
      expect(questions.at(-1)).toMatch(/Haustür|Front door/);
      expect((await ai.read('iobhome://rooms/Küche')).devices).not.toEqual([]);
    });

    it('a client that speaks nothing else connects, and waits for no stream', async () => {
      const url = await relayToUs();
      const client = new Client(
        { name: 'pinned', version: '1' },
        { versionNegotiation: { mode: { pin: '2026-07-28' } }, listChanged: { tools: { onChanged: () => {} } } },
      );
      await client.connect(new StreamableHTTPClientTransport(new URL(url)));
      onTestFinished(() => client.close());
      expect(client.getServerCapabilities()).toMatchObject({ tools: { listChanged: false } });
      expect((await client.listTools()).tools).not.toEqual([]);
      await expect(client.listen({ toolsListChanged: true })).rejects.toThrow(/no streams/);
    });

    it('a header that contradicts the body is still refused', async () => {
      await relayToUs();
      const { message, headers } = statelessRequest('tools/call', { name: 'list_rooms' });
      const { 'mcp-method': _, ...nameOnly } = headers;
      for (const wrong of [{ 'mcp-method': 'tools/list' }, { 'mcp-name': 'set_state' }])
        expect((await post(`${home.mcp.url}/mcp`, message, { ...nameOnly, ...wrong })).json.error.code).toBe(-32020);
    });

    it('another instance keeps asking for the headers, and tells a client to use a session', async () => {
      const url = await relayTo('mcp.9');
      expect(await ask(url, 'tools/list')).toMatchObject({ status: 400, json: { error: { code: -32020 } } });
      expect(await ask(url, 'server/discover')).toMatchObject({ status: 400, json: { error: { code: -32000 } } });
    });
  });
});
