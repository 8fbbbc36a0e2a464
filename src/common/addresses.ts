import { networkInterfaces } from 'node:os';
import ipaddr from 'ipaddr.js';

const LOCAL_RANGES = new Set(['loopback', 'private', 'linkLocal', 'uniqueLocal', 'carrierGradeNat']);

/** Names that no stranger's DNS server can answer for. */
export const LOCAL_NAME = /^[^.]+$|(?:^|\.)(?:localhost|local|lan|home|internal|localdomain|home\.arpa|fritz\.box)$/;

export function isPrivateAddress(address: string): boolean {
  return ipaddr.isValid(address) && LOCAL_RANGES.has(ipaddr.process(address).range());
}

function ownSubnets(): string[] {
  return Object.values(networkInterfaces()).flatMap((addresses = []) => addresses.flatMap(({ cidr }) => cidr ?? []));
}

/** A home's IPv6 devices have public addresses, so the host's own subnets count as local too. */
export function isLocalAddress(address: string, subnets: () => string[] = ownSubnets): boolean {
  if (!ipaddr.isValid(address)) return false;
  const parsed = ipaddr.process(address);
  if (isPrivateAddress(address)) return true;
  return subnets()
    .map((cidr) => ipaddr.parseCIDR(cidr))
    .some((subnet) => subnet[0].kind() === parsed.kind() && parsed.match(subnet));
}

/** Takes a URL's `hostname`, in which an IPv6 address has brackets. */
export function isLocalHostname(hostname: string): boolean {
  const bare = hostname.replace(/^\[|]$/g, '');
  return ipaddr.isValid(bare) ? isPrivateAddress(bare) : LOCAL_NAME.test(bare);
}

/** HTTPS, or plain HTTP that never leaves this machine. */
export function isSafeUrl(text: string): boolean {
  const { protocol, hostname = '' } = URL.parse(text) ?? {};
  return protocol === 'https:' || (protocol === 'http:' && /^(?:localhost|127\.\d+\.\d+\.\d+|\[::1])$/.test(hostname));
}
