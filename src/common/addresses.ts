import ipaddr from 'ipaddr.js';

const LOCAL_RANGES = new Set(['loopback', 'private', 'linkLocal', 'uniqueLocal', 'carrierGradeNat']);

/** Names that no stranger's DNS server can answer for. */
export const LOCAL_NAME = /^[^.]+$|(?:^|\.)(?:localhost|local|lan|home|internal|localdomain|home\.arpa|fritz\.box)$/;

export function isPrivateAddress(address: string): boolean {
  return ipaddr.isValid(address) && LOCAL_RANGES.has(ipaddr.process(address).range());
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
