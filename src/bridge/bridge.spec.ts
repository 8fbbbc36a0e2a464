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
    const { result, error } = heard.find((message) => message.id === id);
    return result ?? error;
  }
  const greeting = await ask('initialize', HELLO);
  await send({ method: 'notifications/initialized' });
  const call = async (name: string, args = {}) =>
    JSON.parse((await ask('tools/call', { name, arguments: args })).content[0].text);
  const sent = (method?: string) => seen.filter((message) => message.method === method);
  /** What a client has that lists whenever it is told to, and does nothing else. */
  async function toolsOnceTold() {
    heard.length = 0;
    await expect.poll(() => heard.map(({ method }) => method)).toContain('notifications/tools/list_changed');
    return (await ask('tools/list')).tools.slice(6);
  }
  return { url, server, controllers, toolsOnceTold, greeting, heard, send, ask, call, sent };
}

const FROM_HOME = { 'iobroker/controller': 'Home' };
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
  expect({ ...page, tools: page.tools.slice(6) }).toEqual({
    tools: [app],
    nextCursor: 'two',
    _meta: { a: 1, ...FROM_HOME },
  });
  const names = (await ask('tools/list', { cursor: 'two' })).tools.map(({ name }: any) => name);
  expect(names).toEqual(['controller_open_setup', 'controller_controller_open_setup']);
  for (const name of names) await call(name);
  expect(sent('tools/call').map(({ params }) => params.name)).toEqual(['open_setup', 'controller_open_setup']);
  expect(sent('initialize').map(({ params }) => params)).toEqual([HELLO]);
  expect(await ask('prompts/list')).toEqual({ prompts: [], _meta: FROM_HOME });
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
    expect(await call(tool)).toMatchObject(isSafe ? { ok: true } : { code: 'outcome_unknown', controller: 'Home' });
    expect(sent('tools/call')).toHaveLength(isSafe ? 2 : 1);
  },
);

it.each([
  [401, 'token is missing, wrong'],
  [404, 'switched off'],
  [429, 'Wait a minute'],
  [502, 'proxy'],
  [503, 'starting'],
  [511, 'local network'],
  [307, 'redirects'],
])('explains %i in words, without the token', async (status, words) => {
  const body = JSON.stringify({ error: { message: `No ${TOKEN}` } });
  const { call, ask } = await bridgeTo({ initialize: (_, response) => response.writeHead(status).end(body) });
  expect(await call('write')).toMatchObject({
    error: `The controller answered ${status}: No [token].`,
    hint: expect.stringContaining(words),
    controller: 'Home',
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

const block = (text: string) => ({ type: 'text', text });

it('names the controller inside an envelope, and changes nothing else of it', async () => {
  const { ask } = await bridgeTo({
    'tools/call': reply({ content: [block('{"ok":true,"data":12345678901234567891}\n')], _meta: { a: 1 } }),
  });
  expect(await ask('tools/call', { name: 'read' })).toEqual({
    content: [block('{"ok":true,"data":12345678901234567891,"controller":"Home"}')],
    _meta: { a: 1, ...FROM_HOME },
  });
});

it.each([
  { content: [block('21 °C')] },
  { content: [block('No such room')], isError: true },
  { content: [block('[1]')] },
  { content: [block('{"kitchen":21}')] },
  { content: [block('{"ok":true,"controller":"KNX"}')] },
  { content: [block('{"ok":true}')], structuredContent: { ok: true } },
  { content: [{ type: 'image', data: '', mimeType: 'image/png' }] },
  { content: [] },
])('names the controller in a block of its own after %j', async (result) => {
  const { ask } = await bridgeTo({ 'tools/call': reply(result) });
  const content = [...result.content, block('{"controller":"Home"}')];
  expect(await ask('tools/call', { name: 'read' })).toEqual({ ...result, content, _meta: FROM_HOME });
});

it('names the controller of resources, prompts and protocol errors', async () => {
  const [contents, messages] = [[{ uri: 'a://b', text: '1' }], [{ role: 'user', content: block('Report') }]];
  const error = { code: -32602, message: 'Unknown tool', data: { tool: 'x' } };
  const { ask, server } = await bridgeTo({
    'resources/read': reply({ contents }),
    'prompts/get': reply({ messages }),
    'tools/call': ({ id }, response) => emit(response, { id, error }).end(),
  });
  expect(await ask('resources/read')).toEqual({ contents, _meta: FROM_HOME });
  expect(await ask('prompts/get')).toEqual({ messages, _meta: FROM_HOME });
  expect(await ask('tools/call', { name: 'x' })).toEqual({
    code: -32602,
    message: 'Unknown tool (controller: Home)',
    data: { tool: 'x', controller: 'Home' },
  });
  server.close();
  expect((await ask('resources/read')).data).toEqual({ code: 'unavailable', controller: 'Home' });
});

it.each([
  ['an answer', DONE, { ok: true }],
  ['a failure', FAULTS.cut!, { code: 'outcome_unknown' }],
])('names the old controller in %s that comes after a switch', async (_, ending, outcome) => {
  let finish = () => {};
  const home = await bridgeTo({ 'tools/call': (...turn) => (finish = () => void ending(...turn)) });
  const barn = await bridgeTo({ 'tools/call': DONE, ping: reply({}) });
  await home.call('add_controller', { name: 'Barn "2"', url: barn.url });
  const slow = home.call('write');
  await expect.poll(() => home.sent('tools/call')).toHaveLength(1);
  await home.call('select_controller', { name: 'barn "2"' });
  expect(await home.call('write')).toEqual({ ok: true, controller: 'Barn "2"' });
  finish();
  expect(await slow).toMatchObject({ ...outcome, controller: 'Home' });
});

const TOOLS = [{ name: 'read' }];
const GREETING = reply({ protocolVersion: '2025-06-18', capabilities: { tools: {} } });
const status =
  (code: number): Script =>
  (_, response) =>
    response.writeHead(code).end();

it.each([401, 403, 404, 503])('brings the tools back after a start that met %i', async (code) => {
  let initialize = status(code);
  const { ask, toolsOnceTold } = await bridgeTo({
    initialize: (...turn) => initialize(...turn),
    'tools/list': reply({ tools: TOOLS }),
  });
  expect((await ask('tools/list')).tools).toHaveLength(6);
  initialize = GREETING;
  expect(await toolsOnceTold()).toEqual(TOOLS);
});

it.each<[string, Script]>([
  ['429', status(429)],
  ['401', status(401)],
  ['an error', ({ id }, response) => emit(response, { id, error: { code: -32603, message: 'Loading' } }).end()],
  ['silence', () => {}],
])('brings the tools back after a list that met %s in a living session', async (_, fault) => {
  let list = fault;
  const { ask, toolsOnceTold, sent } = await bridgeTo({ 'tools/list': (...turn) => list(...turn) });
  expect((await ask('tools/list')).tools).toHaveLength(6);
  list = reply({ tools: TOOLS });
  expect(await toolsOnceTold()).toEqual(TOOLS);
  expect(sent('initialize')).toHaveLength(1);
});

it('brings the tools back once another bridge has corrected the address', async () => {
  const home = await bridgeTo({ initialize: status(404) });
  const moved = await bridgeTo({ 'tools/list': reply({ tools: TOOLS }) });
  expect((await home.ask('tools/list')).tools).toHaveLength(6);
  const other = new Controllers(home.controllers.file);
  await other.edit(other.named('Home').id, { name: 'Home', url: moved.url, token: TOKEN });
  expect(await home.toolsOnceTold()).toEqual(TOOLS);
});

it('says what to do about a wrong scheme, a web page and a closed port', async () => {
  const { call, url, server } = await bridgeTo({ initialize: (_, response) => response.end('<html>') });
  expect((await call('write')).hint).toContain('port of the MCP instance');
  await call('add_controller', { name: 'Secure', url: url.replace('http', 'https') });
  expect((await call('select_controller', { name: 'Secure' })).data.problem).toMatchObject({
    error: expect.stringContaining('does not speak HTTPS'),
    hint: expect.stringContaining('start the address with http://'),
  });
  server.close();
  expect(await call('write')).toEqual({
    ok: false,
    code: 'unavailable',
    error: `The controller cannot be reached: nothing accepts connections at ${new URL(url).host}.`,
    hint: 'Start ioBroker and its MCP instance, or correct the port in the address.',
    controller: 'Secure',
  });
});
