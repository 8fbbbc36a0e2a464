import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { expect, it, onTestFinished } from 'vitest';
import { Bridge } from './bridge.js';
import { ConfigFile } from './config/config-file.js';
import { Controllers } from './config/controllers.js';

// A scripted MCP server, for the faults and features that ours does not produce on demand.

const TOKEN = 'the-secret-token';
const HELLO = { protocolVersion: '2025-06-18', capabilities: { roots: {} }, clientInfo: { name: 'x', version: '1' } };
type Script = (message: any, response: ServerResponse) => unknown;

function emit(response: ServerResponse, message: object) {
  if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream', 'mcp-session-id': 's' });
  response.write(`data: ${JSON.stringify({ jsonrpc: '2.0', ...message })}\n\n`);
  return response;
}
const reply =
  (result: object): Script =>
  ({ id }, response) =>
    emit(response, { id, result }).end();

async function bridgeTo(scripts: Record<string, Script>) {
  const seen: any[] = [];
  const initialize = reply({ protocolVersion: '2025-06-18', capabilities: { tools: {} } });
  const server = createServer((request, response) => {
    if (request.method !== 'POST') return void response.writeHead(405).end();
    void text(request).then((body) => {
      const message = JSON.parse(body);
      seen.push(message);
      const script = ({ initialize, ...scripts } as typeof scripts)[message.method];
      return script ? script(message, response) : response.writeHead(202).end();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const folder = mkdtempSync(join(tmpdir(), 'bridge-'));
  const controllers = new Controllers(new ConfigFile(join(folder, 'controllers.json')));
  await controllers.add({ name: 'Home', url, token: TOKEN });
  const [near, far] = InMemoryTransport.createLinkedPair();
  const bridge = new Bridge(far, controllers);
  onTestFinished(async () => {
    server.close().closeAllConnections();
    await bridge.close();
    rmSync(folder, { recursive: true });
  });
  const heard: any[] = [];
  near.onmessage = (message) => heard.push(message);
  const send = (message: object) => near.send({ jsonrpc: '2.0', ...message } as any);
  async function ask(method: string, params: object = {}) {
    const id = crypto.randomUUID();
    await send({ id, method, params });
    await expect.poll(() => heard.some((message) => message.id === id)).toBe(true);
    return heard.find((message) => message.id === id).result;
  }
  const greeting = await ask('initialize', HELLO);
  await send({ method: 'notifications/initialized' });
  const call = async (name: string, args = {}) =>
    JSON.parse((await ask('tools/call', { name, arguments: args })).content[0].text);
  const sent = (method?: string) => seen.filter((message) => message.method === method);
  return { url, greeting, heard, send, ask, call, sent };
}

const DONE = reply({ content: [{ type: 'text', text: '{"ok":true}' }] });

it('answers initialize and its own tools while the controller is silent', async () => {
  const { greeting, call } = await bridgeTo({ initialize: () => {} });
  expect(greeting).toMatchObject({ protocolVersion: '2025-06-18', instructions: expect.stringContaining('bridge') });
  expect((await call('list_controllers')).data.controllers).toMatchObject([{ name: 'Home', selected: true }]);
});

it('passes pages, unknown fields and capabilities, and renames colliding tools', async () => {
  const app = { name: 'chart', _meta: { ui: { resourceUri: 'ui://chart' } }, future: 1 };
  const first = reply({ tools: [app], nextCursor: 'two', _meta: { a: 1 } });
  const second = reply({ tools: [{ name: 'open_setup' }, { name: 'controller_open_setup' }] });
  const { ask, call, sent } = await bridgeTo({
    'tools/list': (message, response) => (message.params.cursor === 'two' ? second : first)(message, response),
    'tools/call': DONE,
  });
  const page = await ask('tools/list');
  expect({ ...page, tools: page.tools.slice(6) }).toEqual({ tools: [app], nextCursor: 'two', _meta: { a: 1 } });
  const names = (await ask('tools/list', { cursor: 'two' })).tools.map(({ name }: any) => name);
  expect(names).toEqual(['controller_open_setup', 'controller_controller_open_setup']);
  for (const name of names) await call(name);
  expect(sent('tools/call').map(({ params }) => params.name)).toEqual(['open_setup', 'controller_open_setup']);
  expect(sent('initialize').map(({ params }) => params)).toEqual([HELLO]);
  expect(await ask('prompts/list')).toEqual({ prompts: [] });
});

it('relays progress, questions and cancellation', async () => {
  const { send, heard, sent } = await bridgeTo({
    'tools/call': ({ params }, response) => {
      emit(response, { method: 'notifications/progress', params: { ...params._meta, progress: 1 } });
      emit(response, { id: 'q', method: 'roots/list' });
    },
  });
  await send({ id: 'slow', method: 'tools/call', params: { name: 'slow', _meta: { progressToken: 'p' } } });
  const told = (method: string) => heard.find((message) => message.method === method);
  await expect.poll(() => told('roots/list')).toBeDefined();
  expect(told('notifications/progress').params).toEqual({ progressToken: 'p', progress: 1 });
  await send({ id: told('roots/list').id, result: { roots: [] } });
  await expect.poll(() => sent()).toMatchObject([{ id: 'q', result: { roots: [] } }]);
  await send({ method: 'notifications/cancelled', params: { requestId: 'slow', reason: 'enough' } });
  const params = { requestId: sent('tools/call')[0].id, reason: 'enough' };
  await expect.poll(() => sent('notifications/cancelled')).toMatchObject([{ params }]);
  expect(heard.filter(({ id }) => id === 'slow')).toEqual([]);
});

const FAULTS: Record<string, Script> = {
  cut: (_, response) => response.destroy(),
  'empty stream': (_, response) => response.writeHead(200, { 'content-type': 'text/event-stream' }).end(),
  502: (_, response) => response.writeHead(502).end(),
  404: (_, response) => response.writeHead(404).end(),
};

it.each(Object.keys(FAULTS).flatMap((fault) => ['read', 'write'].map((tool) => [tool, fault])))(
  'repeats a %s after %s only where that is safe',
  async (tool, fault) => {
    const turns = [FAULTS[fault]!, DONE];
    const tools = [
      { name: 'read', annotations: { readOnlyHint: true } },
      { name: 'write', annotations: { idempotentHint: true } },
    ];
    const { ask, call, sent } = await bridgeTo({
      'tools/list': reply({ tools }),
      'tools/call': (message, response) => turns.shift()!(message, response),
    });
    await ask('tools/list');
    const isSafe = tool === 'read' || fault === '404';
    expect(await call(tool)).toMatchObject(isSafe ? { ok: true } : { ok: false, code: 'outcome_unknown' });
    expect(sent('tools/call')).toHaveLength(isSafe ? 2 : 1);
  },
);

it.each([
  [401, 'token is missing, wrong'],
  [404, 'switched off'],
  [511, 'local network'],
  [307, 'redirects'],
])('explains %i in words, without the token', async (status, words) => {
  const body = JSON.stringify({ error: { message: `No ${TOKEN}` } });
  const { call, ask } = await bridgeTo({ initialize: (_, response) => response.writeHead(status).end(body) });
  expect(await call('write')).toMatchObject({
    error: `The controller answered ${status}: No [token].`,
    hint: expect.stringContaining(words),
  });
  expect((await ask('tools/list')).tools).toHaveLength(6);
});

it('lets a model neither pin a certificate nor move a controller', async () => {
  const { call, url } = await bridgeTo({});
  expect((await call('add_controller', { name: 'New', url, pin: 'AB' })).code).toBe('invalid_argument');
  expect((await call('add_controller', { name: 'HOME', url: `${url}/other` })).code).toBe('already_exists');
  expect((await call('list_controllers')).data.controllers).toMatchObject([{ url: `${url}/mcp`, pinned: false }]);
});

it('sends a call that follows a switch to the new controller', async () => {
  const [home, barn] = [
    await bridgeTo({ 'tools/call': DONE }),
    await bridgeTo({ 'tools/call': DONE, ping: reply({}) }),
  ];
  await home.call('add_controller', { name: 'Barn', url: barn.url });
  await Promise.all([home.call('select_controller', { name: 'barn' }), home.call('write')]);
  expect([home.sent('tools/call').length, barn.sent('tools/call').length]).toEqual([0, 1]);
});
