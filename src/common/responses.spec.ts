import { once } from 'node:events';
import http from 'node:http';
import http2 from 'node:http2';
import type { AddressInfo } from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { isGone } from './responses.js';

it.each([
  ['HTTP/1', http.createServer(), (url: string) => http.get(url).on('error', () => {})],
  [
    'HTTP/2',
    http2.createServer(),
    (url: string) => http2.connect(url, (session) => session.request().on('error', () => {})),
  ],
])('knows of a client that has left over %s', async (_, server, ask) => {
  onTestFinished(() => void server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const client = ask(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  const [, response] = await once(server, 'request');
  expect(isGone(response)).toBe(false);
  client.destroy();
  await once(response, 'close');
  expect(isGone(response)).toBe(true);
});
