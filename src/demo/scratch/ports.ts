import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';

export const LOOPBACK = '127.0.0.1';

/**
 * Resolves to `wanted` if it can be bound, or without one to any port below the range that the system gives to
 * outgoing connections. One of those could take it before it is used.
 */
export async function freePort(wanted?: number): Promise<number> {
  const port = wanted || randomInt(20_000, 32_000);
  const server = createServer().listen(port, LOOPBACK);
  try {
    await once(server, 'listening');
  } catch (error) {
    if (!wanted && (error as NodeJS.ErrnoException).code === 'EADDRINUSE') return freePort();
    throw error;
  }
  await once(server.close(), 'close');
  return port;
}
