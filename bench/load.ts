import assert from 'node:assert/strict';
import { setTimeout as pause } from 'node:timers/promises';
import { newSession, open, post, rpc } from '../test/support/http.js';
import type { Contender } from './contender.js';
import { meterId } from './generated-home.js';
import { percentile } from './statistics.js';

const IDLE_SESSIONS = 300;
const CLIENTS = 100;
const WATCHED = 20;
const CHANGES_PER_SECOND = 500;
const SECONDS = 6;
const DRAIN_MS = 90_000;

export async function heapPerSession(server: Contender): Promise<number> {
  const before = await server.memory();
  for (let count = 0; count < IDLE_SESSIONS; count++) {
    const session = await newSession(server.url);
    assert.equal(
      (await post(server.url, { jsonrpc: '2.0', method: 'notifications/initialized' }, session)).status,
      202,
    );
  }
  return ((await server.memory()).heap - before.heap) / IDLE_SESSIONS;
}

/** A bare reader, because a hundred official clients would measure this process instead of the server. */
async function listener(url: string): Promise<{ heard: number[][]; close: () => void }> {
  const session = await newSession(url);
  await post(url, { jsonrpc: '2.0', method: 'notifications/initialized' }, session);
  for (let index = 0; index < WATCHED; index++)
    await post(url, rpc('resources/subscribe', { uri: `iobstate://${meterId(index)}` }), session);
  const stream = await open(url, { agent: false, headers: { ...session, accept: 'text/event-stream' } });
  const heard = Array.from({ length: WATCHED }, (): number[] => []);
  let rest = '';
  stream.setEncoding('utf8').on('error', () => {});
  stream.on('data', (chunk: string) => {
    const [now, text] = [performance.now(), rest + chunk];
    const end = text.lastIndexOf('\n') + 1;
    rest = text.slice(end);
    for (const [, index] of text.slice(0, end).matchAll(/panel0\.m(\d+)"/g)) heard[Number(index)]!.push(now);
  });
  return { heard, close: () => stream.destroy() };
}

/** A server that sends one notification for each change is matched in order; one that coalesces, by the next it sent. */
function delaysOf(written: number[], heard: number[]): number[] {
  if (heard.length === written.length) return written.map((at, index) => heard[index]! - at);
  return written.map((at) => (heard.find((time) => time > at) ?? Infinity) - at);
}

/** Infinity if any client never learned of a last change. */
export async function fanOutDelay(server: Contender): Promise<number> {
  const clients: Awaited<ReturnType<typeof listener>>[] = [];
  for (let count = 0; count < CLIENTS; count++) clients.push(await listener(server.url));
  const written = Array.from({ length: WATCHED }, (): number[] => []);
  const writes: Promise<unknown>[] = [];
  const started = performance.now();
  while (writes.length < CHANGES_PER_SECOND * SECONDS) {
    while (writes.length < Math.min(SECONDS, (performance.now() - started) / 1000) * CHANGES_PER_SECOND) {
      const index = writes.length % WATCHED;
      written[index]!.push(performance.now());
      writes.push(server.iobroker.db.setState(meterId(index), { val: writes.length, ack: true }));
    }
    await pause(2);
  }
  await Promise.all(writes);
  const total = (): number => clients.reduce((sum, { heard }) => sum + heard.flat().length, 0);
  for (let seen = -1; seen !== total() && performance.now() - started < DRAIN_MS; await pause(3000)) seen = total();
  for (const { close } of clients) close();
  const delays = clients.flatMap(({ heard }) => written.flatMap((times, index) => delaysOf(times, heard[index]!)));
  return delays.includes(Infinity) ? Infinity : percentile(delays, 0.99);
}
