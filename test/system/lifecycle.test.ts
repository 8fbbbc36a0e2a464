import { execFile } from 'node:child_process';
import { X509Certificate } from 'node:crypto';
import type { TLSSocket } from 'node:tls';
import { promisify } from 'node:util';
import { describe, expect, it } from 'vitest';
import { CONTROLLER_FOLDER, controllerEnvironment } from '../../src/demo/scratch/configuration.js';
import type { Instance } from '../../src/demo/scratch/instance.js';
import { freePort } from '../../src/demo/scratch/ports.js';
import { ERAS } from '../support/clients.js';
import { type TestHome, useHome } from '../support/home.js';
import { INITIALIZE, JSON_HEADERS, open, send, subscriber } from '../support/http.js';

const COUNTER = '0_userdata.0.Haus.Zaehler';
const STATE_TOOLS = ['set_state', 'set_states'];
const OBJECT_TOOLS = [
  'set_object',
  'delete_object',
  'create_state',
  'create_scene',
  'write_file',
  'delete_file',
  'rename_file',
  'mkdir',
];

function complaintsOf(home: TestHome, { id }: Instance) {
  const lines = home.iobroker.logText().split('\n');
  return lines.filter((line) => line.includes(`warn: ${id} `) || line.includes(`error: ${id} `));
}

/** Stops an instance that has streams open, and checks that it lets go of everything by itself. */
async function expectCleanUnload(home: TestHome, instance: Instance) {
  const uris = [`iobstate://${COUNTER}`, 'ioblog://all'];
  const streams = await Promise.all(ERAS.map(async (era) => (await subscriber(era, `${instance.url}/mcp`, uris))()));
  await instance.stop();
  await expect.poll(() => streams.map(({ isClosed }) => isClosed)).toEqual([true, true]);
  expect(await home.value(`${instance.id}.info.connection`)).toBe(false);
  expect(await freePort(instance.port)).toBe(instance.port);
  expect(complaintsOf(home, instance)).toEqual([]);
  expect(home.iobroker.logText()).not.toMatch(new RegExp(`${instance.id} .*(?:timeout|killing pid \\d+ because)`, 'i'));
}

describe('in a process of its own', () => {
  const home = useHome({}, {});
  const get = (path: string) => send(home.mcp.url + path);

  it('offers state changes by default, and no object changes', async () => {
    const tools = await home.ai.tools();
    const offered = (names: string[]) => tools.filter(({ name }) => names.includes(name));
    expect(offered(STATE_TOOLS).map(({ annotations }) => annotations?.destructiveHint)).toEqual([true, true]);
    expect(offered(OBJECT_TOOLS)).toEqual([]);
    for (const era of ERAS) {
      const ai = await home.connect({ era });
      for (const tool of OBJECT_TOOLS) expect((await ai.failure(tool)).error).toMatch(/allowObjectChange is off/);
      expect((await ai.failure('no_such_tool')).code).toBe('not_found');
    }
  });

  it('answers on its status routes', async () => {
    const version = '2.0.0';
    expect((await get('/')).json).toEqual({
      name: 'ioBroker MCP Server',
      version,
      status: 'running',
      mcpEndpoint: '/mcp',
    });
    expect((await get('/api/info')).json).toEqual({ adapter: 'mcp', version, secure: false, auth: false });
    const { json: status } = await get('/status');
    expect(status).toMatchObject({ status: 'ok', uptime: expect.any(Number), timestamp: expect.any(Number) });
    await home.connect();
    expect((await get('/status')).json.sessions).toBe(status.sessions + 1);
    for (const path of ['/health/live', '/health/ready'])
      expect(await get(path)).toMatchObject({ status: 200, json: { status: 'ok' } });
    expect((await get('/nothing')).status).toBe(404);
  });

  it('describes its routes, and serves every file that Swagger UI needs', async () => {
    expect(Object.keys((await get('/api/openapi.json')).json.paths)).toEqual(
      expect.arrayContaining(['/', '/mcp', '/status', '/api/info', '/health/live', '/health/ready']),
    );
    for (const page of [`${home.mcp.url}/api/docs`, `${home.mcp.url}/api/docs/`]) {
      const links = [...(await send(page)).body.matchAll(/(?:src|href)=["']([^"']+)/g)];
      const files = links.map(([, link]) => new URL(link!, page));
      expect(new Set(files.map(({ origin }) => origin))).toEqual(new Set([home.mcp.url]));
      for (const { href } of files) expect([href, (await send(href)).status]).toEqual([href, 200]);
    }
  });

  it('takes settings as people type them, and unloads cleanly', async () => {
    const to = await home.iobroker.addInstance('mcp', {
      port: ` ${await freePort()} `,
      bind: 'localhost',
      defaultUser: 'Admin',
      allowSetState: 'false',
      allowObjectChange: 'true',
    });
    const ai = await home.connect({ to });
    const names = (await ai.tools()).map(({ name }) => name);
    expect(names).toEqual(expect.arrayContaining(OBJECT_TOOLS));
    expect(names.filter((name) => STATE_TOOLS.includes(name))).toEqual([]);
    expect(await home.writesDuring(() => ai.failure('set_state', { id: COUNTER, value: 1 }))).toEqual({});
    await expectCleanUnload(home, to);
  });

  it('takes over an instance of 1.1.7, which lacks the new settings', async () => {
    const to = await home.iobroker.addInstance('mcp', {
      defaultUser: 'system.user.admin',
      setStateDestructive: false,
      allowScripts: undefined,
      allowedHosts: undefined,
      ttl: 3600,
    });
    const ai = await home.connect({ to });
    expect((await ai.tools()).find(({ name }) => name === 'set_state')?.annotations?.destructiveHint).toBe(false);
    expect(await home.writesDuring(() => ai.data('set_state', { id: COUNTER, value: 2 }))).toEqual({ [COUNTER]: 2 });
    expect(complaintsOf(home, to)).toEqual([]);
    await to.stop();
  });

  it("speaks TLS with ioBroker's default certificate", async () => {
    // A scratch ioBroker skips the step of the setup that makes it.
    const options = { cwd: home.iobroker.folder, env: controllerEnvironment() };
    await promisify(execFile)(process.execPath, [`${CONTROLLER_FOLDER}/iobroker.js`, 'cert', 'create'], options);
    const native = { secure: true, certPublic: 'defaultPublic', certPrivate: 'defaultPrivate' };
    const instance = await home.iobroker.addInstance('mcp', native);
    const { certificates }: any = (await home.db.getObject('system.certificates'))!.native;
    const response = await open(`${instance.url}/mcp`, {
      method: 'POST',
      headers: JSON_HEADERS,
      body: JSON.stringify(INITIALIZE),
      // The certificate is self-signed for no host, so the test compares it instead.
      rejectUnauthorized: false,
    });
    expect(response.statusCode).toBe(200);
    expect((response.socket as TLSSocket).getPeerCertificate().fingerprint256).toBe(
      new X509Certificate(certificates.defaultPublic).fingerprint256,
    );
    await instance.stop();
  });
});

describe('in compact mode', () => {
  const home = useHome({ compact: true }, {});

  it('serves from inside the controller, unloads cleanly, and serves again after a restart', async () => {
    expect(home.iobroker.logText()).toMatch(/system\.adapter\.mcp\.0 .*started in COMPACT mode/);
    for (const value of [1, 2]) {
      for (const era of ERAS) {
        const ai = await home.connect({ era });
        await ai.subscribe(`iobstate://${COUNTER}`);
        await ai.data('set_state', { id: COUNTER, value });
        await expect.poll(() => ai.updates).toEqual([`iobstate://${COUNTER}`]);
        await ai.close();
      }
      await expectCleanUnload(home, home.mcp);
      await home.mcp.start();
    }
  });

  it('keeps the settings of two instances apart', async () => {
    const to = await home.iobroker.addInstance('mcp', { allowSetState: false });
    const namesOf = async (options: object) => (await (await home.connect(options)).tools()).map(({ name }) => name);
    expect(await namesOf({ to })).not.toContain('set_state');
    expect(await namesOf({})).toContain('set_state');
  });

  // Here a start costs no new process, and a careless exit would take the controller with it.
  it.each<[string, () => Record<string, unknown>, RegExp]>([
    ['a bad port', () => ({ port: 'eighty' }), /"port" must be a whole number.*"eighty"/],
    ['a taken port', () => ({ port: home.mcp.port }), /Port \d+ on 127\.0\.0\.1 is taken/],
    ['an unknown user', () => ({ defaultUser: 'nobody' }), /"defaultUser".*system\.user\.nobody/],
    ['a missing certificate', () => ({ secure: true, certPublic: 'a', certPrivate: 'b' }), /"certPrivate" is "b"/],
  ])('names %s in one log line, and stays up but disconnected', async (_, native, message) => {
    const instance = await home.iobroker.addInstance('mcp', native(), { waitUntilConnected: false });
    await home.iobroker.waitFor('a complaint', () => complaintsOf(home, instance).length > 0);
    expect(await instance.isUp()).toBe(false);
    expect(await home.value(`system.adapter.${instance.id}.alive`)).toBe(true);
    await instance.stop();
    expect(complaintsOf(home, instance)).toEqual([expect.stringMatching(message)]);
    expect((await send(`${home.mcp.url}/health/ready`)).status).toBe(200);
  });
});
