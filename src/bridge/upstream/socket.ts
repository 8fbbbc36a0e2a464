import { once } from 'node:events';
import { connect as connectPlain, isIP, type Socket } from 'node:net';
import { connect as connectSecure, TLSSocket } from 'node:tls';
import { LIMITS } from '../../common/limits.js';
import type { Controller } from '../config/controller.js';
import { unreachable, untrusted } from './trouble.js';

const KEEP_ALIVE_MS = 15_000;

/**
 * A connection on which nothing has been said yet, to a peer that has passed its check. Each request gets its own, so
 * that a failure here proves that the request did not run.
 */
export async function openSocket({ url, fingerprint }: Controller, signal: AbortSignal): Promise<Socket> {
  const address = new URL(url);
  const { protocol, hostname, port } = address;
  const isSecure = protocol === 'https:';
  const host = hostname.replace(/^\[|\]$/g, '');
  const target = { host, port: Number(port || (isSecure ? 443 : 80)) };
  // Node still verifies chain and name, and reports them in `authorized`, which is enforced below.
  const socket = isSecure
    ? connectSecure({ ...target, servername: isIP(host) ? undefined : host, rejectUnauthorized: false })
    : connectPlain(target);
  const timer = setTimeout(() => socket.destroy(new Error()), LIMITS.controllerConnectMs);
  try {
    await once(socket, isSecure ? 'secureConnect' : 'connect', { signal });
  } catch (error) {
    socket.destroy();
    const { code = 'ETIMEDOUT' } = error as NodeJS.ErrnoException;
    throw unreachable(address, signal.aborted ? 'ETIMEDOUT' : code);
  } finally {
    clearTimeout(timer);
  }
  if (socket instanceof TLSSocket) {
    const presented = socket.getPeerCertificate().fingerprint256;
    if (fingerprint === undefined ? !socket.authorized : presented !== fingerprint) {
      socket.destroy();
      throw untrusted(presented, fingerprint === undefined ? String(socket.authorizationError) : undefined);
    }
  }
  return socket.on('error', () => {}).setKeepAlive(true, KEEP_ALIVE_MS);
}
