import { expect, it } from 'vitest';
import { loadSettings } from './load-settings.js';
import { parseRedisUrl } from './redis-url.js';

it.each([
  [' Redis://db/ ', { hosts: [{ host: 'db', port: 6379 }], secure: false, db: 0, prefix: 'iobroker-mcp' }],
  [
    'rediss://mcp:p%2Fa@s:s@[::1]:7000/2?Prefix=north:',
    {
      hosts: [{ host: '::1', port: 7000 }],
      secure: true,
      username: 'mcp',
      password: 'p/a@s:s',
      db: 2,
      prefix: 'north',
    },
  ],
  [
    'redis+sentinel://:one@a, b:5000/main/3?sentinelPassword=t+wo',
    {
      hosts: [
        { host: 'a', port: 26_379 },
        { host: 'b', port: 5000 },
      ],
      master: 'main',
      password: 'one',
      sentinelPassword: 't+wo',
      db: 3,
    },
  ],
])('reads %s', (url, address) => expect(parseRedisUrl(url)).toMatchObject(address));

it.each([
  'http://:hunter2@db',
  'redis://:hunter2@a,b',
  'redis://:hunter2@db:70000',
  'redis://:hunter2@db/first',
  'redis://:hunter2@db?prefx=a',
  'redis://:hunter2%@db',
  'redis://:hunter2/x@db',
  'redis+sentinel://:hunter2@a,b',
])('refuses %s without quoting it', (redisUrl) => {
  expect(() => loadSettings({ redisUrl })).toThrow(/^The setting "redisUrl" must be an address(?!.*hunter2)/);
});
