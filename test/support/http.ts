import { once } from 'node:events';
import { type IncomingMessage, request as plainRequest } from 'node:http';
import { request as secureRequest, type RequestOptions } from 'node:https';
import { text } from 'node:stream/consumers';
import type { Era } from './clients.js';

// For what no official client would send, and for streams that a test must hold, cut or leave unread.

type Headers = Record<string, string>;
type Options = RequestOptions & { body?: string };

const STATELESS_REVISION = '2026-07-28';
const SESSION_REVISION = '2025-11-25';

export const JSON_HEADERS = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };

export async function open(url: string, { body, ...options }: Options = {}): Promise<IncomingMessage> {
  const request = (url.startsWith('https:') ? secureRequest : plainRequest)(url, options);
  const [response] = await once(request.end(body), 'response');
  // A server that refuses a request early may close the connection before the body is sent.
  request.on('error', () => {});
  return response;
}

/** `json` is the body, or the last message of an event stream. */
export async function send(url: string, options: Options = {}) {
  const response = await open(url, options);
  const body = await text(response);
  const payload = [...body.matchAll(/^data: (.+)$/gm)].at(-1)?.[1] ?? body;
  const json = payload.startsWith('{') ? JSON.parse(payload) : undefined;
  return { status: response.statusCode, headers: response.headers, body, json };
}

export function post(url: string, message: object | string, headers: Headers = {}) {
  const body = typeof message === 'string' ? message : JSON.stringify(message);
  return send(url, { method: 'POST', headers: { ...JSON_HEADERS, ...headers }, body });
}

export const rpc = (method: string, params: object = {}) => ({ jsonrpc: '2.0', id: 1, method, params });

export const INITIALIZE = rpc('initialize', {
  protocolVersion: SESSION_REVISION,
  capabilities: {},
  clientInfo: { name: 'raw', version: '1' },
});

export async function newSession(url: string): Promise<Headers> {
  const { headers } = await post(url, INITIALIZE);
  return { 'mcp-session-id': String(headers['mcp-session-id']), 'mcp-protocol-version': SESSION_REVISION };
}

export function statelessRequest(method: string, params: Record<string, unknown> = {}, client = 'raw') {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': STATELESS_REVISION,
    'io.modelcontextprotocol/clientInfo': { name: client, version: '1' },
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  const headers: Headers = { 'mcp-protocol-version': STATELESS_REVISION, 'mcp-method': method };
  if (typeof params.name === 'string') headers['mcp-name'] = params.name;
  return { message: rpc(method, { ...params, _meta }), headers };
}

export async function requestIn(era: Era, url: string, method: string, params: Record<string, unknown> = {}) {
  if (era === 'stateless') return statelessRequest(method, params);
  return { message: rpc(method, params), headers: await newSession(url) };
}

export class EventStream {
  text = '';
  isClosed = false;

  constructor(readonly response: IncomingMessage) {
    response.setEncoding('utf8').on('data', (chunk) => (this.text += chunk));
    response.on('error', () => {}).on('close', () => (this.isClosed = true));
  }

  get updates(): string[] {
    return [...this.text.matchAll(/^data: (.+)\n/gm)]
      .map(([, data]) => JSON.parse(data!))
      .filter(({ method }) => method === 'notifications/resources/updated')
      .map(({ params }) => params.uri);
  }

  cut() {
    this.response.destroy();
  }
}

/** Resolves to a function that opens this one subscriber's stream, the first time and after a loss. */
export async function subscriber(era: Era, url: string, uris: string[]): Promise<() => Promise<EventStream>> {
  if (era === 'stateless') {
    const params = { notifications: { resourceSubscriptions: uris } };
    const { message, headers } = statelessRequest('subscriptions/listen', params, crypto.randomUUID());
    const options = { method: 'POST', headers: { ...JSON_HEADERS, ...headers }, body: JSON.stringify(message) };
    return async () => new EventStream(await open(url, options));
  }
  const session = await newSession(url);
  for (const uri of uris) await post(url, rpc('resources/subscribe', { uri }), session);
  return async () => new EventStream(await open(url, { headers: { ...session, accept: 'text/event-stream' } }));
}
