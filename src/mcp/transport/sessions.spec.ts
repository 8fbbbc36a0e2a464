import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import express, { json } from 'express';
import { NEVER } from 'rxjs';
import { expect, it, onTestFinished, vi } from 'vitest';
import { newSession, open, post, rpc } from '../../../test/support/http.js';
import { LIMITS } from '../../common/limits.js';
import type { McpClient } from '../mcp-client.js';
import type { McpService } from '../mcp-service.js';
import { Sessions } from './sessions.js';

it('ends a session that has been idle for too long, unless it holds a stream that is alive', async () => {
  vi.useFakeTimers({ toFake: ['Date', 'setInterval', 'clearInterval'] });
  // The SDK answers initialize and ping by itself.
  const sessions = new Sessions({ listChanges: () => NEVER } as unknown as McpService);
  const left = Promise.withResolvers<void>();
  const server = express()
    .use('/leaving', (_, response, next) => void response.once('close', () => [next(), left.resolve()]).destroy())
    .use(json(), (request, response) => sessions.handle({ caller: { user: 'admin' } } as McpClient, request, response))
    .listen(0, '127.0.0.1');
  onTestFinished(async () => {
    await sessions.beforeApplicationShutdown();
    server.close().closeAllConnections();
    vi.useRealTimers();
  });
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const ping = async (session: Record<string, string>) => (await post(url, rpc('ping'), session)).status;
  const [idle, used, listening] = [await newSession(url), await newSession(url), await newSession(url)];
  (await open(url, { headers: { ...listening, accept: 'text/event-stream' } })).resume();
  await expect(open(`${url}/leaving`, { headers: { ...idle, accept: 'text/event-stream' } })).rejects.toThrow(
    'hang up',
  );
  await left.promise;

  await vi.advanceTimersByTimeAsync(LIMITS.sessionIdleMs - 1000);
  expect([sessions.count, await ping(used)]).toEqual([3, 200]);
  await vi.advanceTimersByTimeAsync(120_000);
  expect([await ping(idle), await ping(used), await ping(listening)]).toEqual([404, 200, 200]);
});
