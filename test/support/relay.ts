import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { send } from './http.js';

const FORWARDED = ['accept', 'content-type', 'mcp-session-id', 'mcp-protocol-version', 'last-event-id'];
const WAIT_MS = 60_000;

/** Passes requests on as ioBroker Remote does: POST and DELETE only, five headers, and each answer as a whole. */
export async function startRelay(target: string) {
  async function relay(request: IncomingMessage, response: ServerResponse) {
    if (request.method !== 'POST' && request.method !== 'DELETE') return response.writeHead(405).end();
    const headers = Object.fromEntries(Object.entries(request.headers).filter(([name]) => FORWARDED.includes(name)));
    const options = { method: request.method, headers, body: await text(request), agent: false };
    const answer = await send(target, { ...options, signal: AbortSignal.timeout(WAIT_MS) });
    const returned = Object.entries(answer.headers).filter(([name]) => FORWARDED.includes(name));
    return response.writeHead(answer.status!, Object.fromEntries(returned)).end(answer.body);
  }
  const server = createServer(
    (request, response) => void relay(request, response).catch(() => response.writeHead(502).end()),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`, close: () => void server.close() };
}
