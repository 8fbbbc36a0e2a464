import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { connect, isIP } from 'node:net';
import { Injectable } from '@nestjs/common';
import { Access } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { Failure } from '../common/failure.js';
import { quote } from '../common/text.js';
import { type IcmpResult, pingIcmp } from './icmp.js';

export interface PingRequest {
  host: string;
  port?: number;
  count: number;
  timeout: number;
}

interface TcpResult {
  port: number;
  open: boolean;
  latency_ms?: number;
  error?: string;
}

export interface PingResult {
  host: string;
  resolved_ip?: string;
  reachable: boolean;
  icmp: IcmpResult;
  tcp?: TcpResult;
  note?: string;
}

async function probeTcp(address: string, port: number, timeoutMs: number): Promise<TcpResult> {
  const started = performance.now();
  const socket = connect({ host: address, port });
  try {
    await once(socket, 'connect', { signal: AbortSignal.timeout(timeoutMs) });
    return { port, open: true, latency_ms: Math.round(performance.now() - started) };
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return { port, open: false, error: code === 'ABORT_ERR' ? 'ETIMEDOUT' : code };
  } finally {
    socket.destroy();
  }
}

async function addressOf(host: string): Promise<string> {
  if (isIP(host)) return host;
  // A name that is only digits would be read as an address in some other notation.
  if (!/^\w[\w.-]{0,252}$/.test(host) || /^(?:\d+|0x[\da-f]+)(?:\.|$)(?:(?:\d+|0x[\da-f]+)(?:\.|$))*$/i.test(host)) {
    throw new Failure(
      'invalid_argument',
      `${quote(host)} is not a host name or an IP address.`,
      'Give the host alone, and the port as port.',
    );
  }
  const { address } = await lookup(host, { order: 'ipv4first' }).catch(() => {
    throw new Failure(
      'not_found',
      `The name ${quote(host)} does not resolve on the ioBroker host.`,
      'Check the name, or use the IP address.',
    );
  });
  return address;
}

@Injectable()
export class Pinger {
  constructor(private readonly access: Access) {}

  /** Resolves the name once, so that both probes go to the one address that the result reports. */
  async ping(caller: Caller, { host: typed, port, count, timeout }: PingRequest): Promise<PingResult> {
    this.access.require(caller, 'other.http', 'probe the network');
    const host = typed.trim().replace(/^\[(.*)]$/, '$1');
    const address = await addressOf(host);
    const [icmp, tcp] = await Promise.all([
      pingIcmp(address, count, timeout),
      port ? probeTcp(address, port, timeout) : undefined,
    ]);
    // Only a host that is up can refuse a connection.
    const reachable = icmp.reachable || tcp?.open === true || tcp?.error === 'ECONNREFUSED';
    const note =
      icmp.unavailable && !tcp
        ? 'Nothing was probed, so the host may well be up. Pass a port to probe it by TCP.'
        : undefined;
    return { host, resolved_ip: address === host ? undefined : address, reachable, icmp, tcp, note };
  }
}
