import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setDefaultCACertificates } from 'node:tls';
import { Redis } from 'ioredis';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { freePort } from '../../src/demo/scratch/ports.js';
import { parseRedisUrl } from '../../src/settings/redis-url.js';
import { RedisStore } from '../../src/store/redis-store.js';
import { SqliteStore } from '../../src/store/sqlite-store.js';
import { RedisServer } from '../support/redis.js';
import { storeContract } from '../support/store-contract.js';

const THINGS = { name: 'things' };
const folder = mkdtempSync(join(tmpdir(), 'move-'));
let server: RedisServer;
let witness: Redis;

beforeAll(async () => {
  server = await RedisServer.start(['requirepass hunter2']);
  witness = new Redis(server.port, '127.0.0.1', { password: 'hunter2' });
});
afterAll(async () => {
  witness.disconnect();
  await server.remove();
  rmSync(folder, { recursive: true });
});

const urlOf = (prefix: string, db = 0) => `redis://:hunter2@127.0.0.1:${server.port}/${db}?prefix=${prefix}`;
const unavailable = (reason: RegExp) => ({ code: 'unavailable', message: expect.stringMatching(reason) });

async function open(url: string, deadlineMs?: number) {
  const store = await RedisStore.open(parseRedisUrl(url)!, { deadlineMs });
  onTestFinished(() => store.close());
  return store;
}

it('gives locks all or none, to one owner, until they are given up or run out', async () => {
  const [one, other] = [await open(urlOf('locks')), await open(urlOf('locks'))];
  expect(await one.lock(['a', 'b'], 'first', 60_000)).toBe(true);
  expect(await other.lock(['c', 'b'], 'second', 60_000)).toBe(false);
  await other.lock(['b'], 'second', 0);
  expect([await other.lock(['b'], 'second', 60_000), await one.lock(['b', 'c'], 'first', 60_000)]).toEqual([
    false,
    true,
  ]);
  await one.lock(['a'], 'first', 0);
  expect(await other.lock(['a'], 'second', 100)).toBe(true);
  await expect.poll(() => one.lock(['a'], 'first', 60_000)).toBe(true);
});

async function another(...settings: Parameters<typeof RedisServer.start>) {
  const started = await RedisServer.start(...settings);
  onTestFinished(() => started.remove());
  return started;
}

storeContract(() => {
  const url = urlOf(randomUUID(), 1);
  return () => open(url);
});

it('refuses the data of a newer version, and leaves it as it is', async () => {
  await witness.set('newer:format', '2');
  const store = await open(urlOf('newer'));
  await expect(store.put(THINGS, 'a', 1)).rejects.toMatchObject(unavailable(/format 2, from a newer version/));
  expect(await witness.keys('newer:*')).toEqual(['newer:format']);
});

it('names a wrong password without quoting it, and a database that does not exist', async () => {
  const refused = await open(urlOf('a').replace('hunter2', 'hunter3'));
  await expect(refused.ping()).rejects.toMatchObject(unavailable(/^(?!.*hunter).*WRONGPASS/));
  await expect((await open(urlOf('a', 99))).ping()).rejects.toMatchObject(unavailable(/out of range/));
});

it('gives up on a frozen Redis, and keeps nothing for one that is away', async () => {
  const own = await another();
  const store = await open(`redis://127.0.0.1:${own.port}`, 1000);
  own.process.kill('SIGSTOP');
  await expect(store.put(THINGS, 'frozen', 1)).rejects.toMatchObject(unavailable(/timed out/));
  await own.kill();
  await expect(store.put(THINGS, 'away', 1)).rejects.toMatchObject({ code: 'unavailable' });
  await own.start();
  await expect.poll(() => store.list(THINGS)).toEqual([]);
});

it('speaks TLS, and refuses a certificate that it does not trust', async () => {
  const [key, certificate] = [join(folder, 'key.pem'), join(folder, 'certificate.pem')];
  const subject = ['-subj', '/CN=redis', '-addext', 'subjectAltName=IP:127.0.0.1'];
  spawnSync('openssl', [
    'req',
    '-x509',
    '-newkey',
    'rsa:2048',
    '-nodes',
    ...subject,
    '-keyout',
    key,
    '-out',
    certificate,
  ]);
  const port = await freePort();
  await another([`tls-port ${port}`, `tls-cert-file ${certificate}`, `tls-key-file ${key}`, 'tls-auth-clients no']);
  await expect((await open(`rediss://127.0.0.1:${port}`)).ping()).rejects.toMatchObject(unavailable(/self-signed/));
  setDefaultCACertificates([readFileSync(certificate, 'utf8')]);
  expect(await (await open(`rediss://127.0.0.1:${port}`)).list(THINGS)).toEqual([]);
});

it('follows Sentinel to the new master when the old one dies', async () => {
  const master = await another(['repl-diskless-sync-delay 0']);
  const standby = await another([`replicaof 127.0.0.1 ${master.port}`]);
  const copy = new Redis(standby.port, '127.0.0.1');
  onTestFinished(() => copy.disconnect());
  await expect.poll(() => copy.info('replication')).toContain('master_link_status:up');
  const watch = [`sentinel monitor main 127.0.0.1 ${master.port} 1`, 'sentinel down-after-milliseconds main 1000'];
  const sentinel = await another([...watch, 'sentinel failover-timeout main 2000'], ['--sentinel']);
  const asked = new Redis(sentinel.port, '127.0.0.1');
  onTestFinished(() => asked.disconnect());
  await expect.poll(() => asked.call('SENTINEL', 'REPLICAS', 'main'), { timeout: 20_000 }).toHaveLength(1);

  const store = await open(`redis+sentinel://127.0.0.1:${sentinel.port}/main`);
  await store.put(THINGS, 'a', 1);
  await expect.poll(() => copy.exists('iobroker-mcp:documents:things')).toBe(1);
  await master.kill();
  await expect.poll(() => store.update(THINGS, 'a', (value) => Number(value) + 1), { timeout: 30_000 }).toBe(2);
});

it('moves a store to Redis and back with its expiries, and never onto data', async () => {
  const move = (...places: string[]) =>
    spawnSync(process.execPath, ['bin/iobroker-mcp.js', 'move-store', ...places], {
      encoding: 'utf8',
      env: { ...process.env, REDIS_PASSWORD: 'hunter2' },
    });
  const [first, back, absent] = ['first', 'back', 'absent'].map((name) => join(folder, `${name}.sqlite`));
  const documents = Array.from({ length: 20_000 }, (_, index) => ({
    collection: `kind-${index % 3}`,
    key: `Tür ${index}`,
    json: JSON.stringify({ index, list: [] }),
    expiresAt: index % 2 ? Date.now() + 3_600_000 + index : undefined,
  }));
  const source = new SqliteStore(first!);
  await source.fill(documents);
  await source.close();

  expect(move(first!, urlOf('moved').replace(':hunter2@', '')).stdout).toContain('Copied 20000 record');
  expect(move(urlOf('moved'), back!).status).toBe(0);
  const result = new SqliteStore(back!);
  const lines = (list: object[]) => list.map((document) => JSON.stringify(document)).sort();
  expect(lines(await result.dump())).toEqual(lines(documents));
  await result.close();

  const refusals = [
    [first!, urlOf('moved'), 'holds data already'],
    [absent!, urlOf('new'), 'does not exist'],
    [urlOf('new'), absent!, 'holds no data'],
    [first!, 'redis://:hunter2@127.0.0.1:port', 'must be a file'],
  ];
  for (const [from, to, reason] of refusals) {
    const { status, stderr } = move(from!, to!);
    expect([status, stderr]).toEqual([1, expect.stringContaining(reason!)]);
    expect(stderr).not.toContain('hunter2');
  }
  expect(existsSync(absent!)).toBe(false);
});
