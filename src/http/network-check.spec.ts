import { expect, it } from 'vitest';
import { isLocalAddress } from '../common/addresses.js';
import { loadSettings } from '../settings/load-settings.js';
import { exposureWarning } from './network-check.js';

const subnets = (): string[] => ['2001:db8:1:2::10/64', '198.51.100.7/28'];

it.each([
  '127.0.0.1',
  '10.1.2.3',
  '172.31.255.255',
  '192.168.0.9',
  '169.254.1.1',
  '100.64.0.1',
  '100.127.255.255',
  '::1',
  'fd12:3456::1',
  'fe80::1%eth0',
  '::ffff:192.168.0.9',
  '2001:db8:1:2:aaaa::1',
  '198.51.100.14',
  '::ffff:198.51.100.14',
])('counts %s as local', (address) => expect(isLocalAddress(address, subnets)).toBe(true));

it.each([
  '203.0.113.5',
  '172.32.0.1',
  '100.128.0.1',
  '198.51.100.16',
  '2001:db8:1:3::1',
  '::ffff:203.0.113.5',
  '',
  'unknown',
])('does not count "%s" as local', (address) => expect(isLocalAddress(address, subnets)).toBe(false));

it('warns of a server that the network can use without signing in, and of no other', () => {
  for (const bind of ['0.0.0.0', '::', '192.168.0.9'])
    expect(exposureWarning(loadSettings({ bind }))).toMatch(/Sign-in is off.*system\.user\.admin/);
  for (const native of [{ bind: '127.0.0.1' }, { bind: '::1' }, { bind: '0.0.0.0', auth: true }])
    expect(exposureWarning(loadSettings(native))).toBeUndefined();
});
