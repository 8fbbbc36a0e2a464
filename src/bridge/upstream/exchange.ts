import { type IncomingMessage, type OutgoingHttpHeaders, request } from 'node:http';
import type { Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { createParser } from 'eventsource-parser';
import { isRecord, type JsonRecord } from '../../common/json.js';
import { type Controller, withoutToken } from '../config/controller.js';
import { openSocket } from './socket.js';
import { refused, unanswered } from './trouble.js';

// The SDK's HTTP transport does not tell when a request's stream ends without its answer, nor whether a failed request
// had left. Both decide whether a write may be repeated.

interface Exchange {
  method: 'POST' | 'GET' | 'DELETE';
  headers: OutgoingHttpHeaders;
  message?: object;
  signal: AbortSignal;
}

/** Resolves to a successful response. Follows no redirect. */
export async function exchange(controller: Controller, options: Exchange): Promise<IncomingMessage> {
  const { method, message, signal } = options;
  const { host, pathname, search } = new URL(controller.url);
  const headers = {
    ...options.headers,
    host,
    accept: method === 'GET' ? 'text/event-stream' : 'application/json, text/event-stream',
    ...(message && { 'content-type': 'application/json' }),
    ...(controller.token && { authorization: `Bearer ${controller.token}` }),
  };
  const body = message && JSON.stringify({ jsonrpc: '2.0', ...message });
  const socket = await openSocket(controller, signal);
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    request({ method, path: pathname + search, headers, signal, createConnection: (): Socket => socket }, resolve)
      .on('error', () => reject(unanswered()))
      .end(body);
  });
  response.on('error', () => {});
  const status = response.statusCode ?? 0;
  if (status < 300) return response;
  throw refused(status, withoutToken(await text(response).catch(() => ''), controller));
}

function parse(json: string, controller: Controller): JsonRecord[] {
  const mask = (_: string, value: unknown): unknown =>
    typeof value === 'string' ? withoutToken(value, controller) : value;
  try {
    return [JSON.parse(json, mask) as unknown].flat().filter(isRecord);
  } catch {
    return [];
  }
}

/** The messages in a JSON body or an event stream. Simply ends when the connection breaks. */
export async function* messagesIn(response: IncomingMessage, controller: Controller): AsyncGenerator<JsonRecord> {
  const arrived: JsonRecord[] = [];
  const parser = createParser({ onEvent: ({ data }) => void arrived.push(...parse(data, controller)) });
  try {
    if (!response.headers['content-type']?.includes('text/event-stream'))
      return yield* parse(await text(response), controller);
    for await (const chunk of response.setEncoding('utf8')) {
      parser.feed(chunk as string);
      yield* arrived.splice(0);
    }
  } catch {
    return;
  }
}
