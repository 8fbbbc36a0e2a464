import { once } from 'node:events';
import { isIP } from 'node:net';
import { Redis, type RedisOptions } from 'ioredis';
import { LIMITS } from '../common/limits.js';
import type { RedisAddress } from '../settings/redis-url.js';
import { REDIS_SCRIPT } from './redis-script.js';
import {
  type Collection,
  endOf,
  type KeyRange,
  Store,
  type StoredDocument,
  storeUnavailable,
  type WindowCount,
} from './store.js';

type Argument = string | number;
type Connection = Redis & { runStore(args: Argument[]): Promise<unknown> };

interface RedisStoreOptions {
  deadlineMs?: number;
  /** Hears once of each loss of the connection, with its cause, and once of each return, without one. */
  onConnection?: (problem?: string) => void;
}

const retryDelay = (attempt: number): number => Math.min(attempt * 100, 1000);
const expiryOf = (expiresAt?: number): Argument => (expiresAt === undefined ? '' : Math.ceil(expiresAt));

function routeTo({ hosts, master, secure, sentinelPassword }: RedisAddress): RedisOptions {
  const { host, port } = hosts[0]!;
  if (!master) return { host, port, tls: secure ? { servername: isIP(host) ? undefined : host } : undefined };
  const tls = secure ? { tls: {}, sentinelTLS: {}, enableTLSForSentinelMode: true } : {};
  return { sentinels: hosts, name: master, sentinelPassword, failoverDetector: true, ...tls };
}

/** The store that several instances share. A call that cannot be made now fails, and is never made later by us. */
export class RedisStore extends Store {
  private readonly redis: Connection;
  private problem?: string;

  private constructor(
    private readonly address: RedisAddress,
    private readonly deadlineMs: number,
    onConnection: RedisStoreOptions['onConnection'],
  ) {
    super();
    this.redis = new Redis({
      ...routeTo(address),
      username: address.username,
      password: address.password,
      enableOfflineQueue: false,
      autoResendUnfulfilledCommands: false,
      maxRetriesPerRequest: 0,
      commandTimeout: deadlineMs,
      connectTimeout: deadlineMs,
      sentinelCommandTimeout: deadlineMs,
      // A host that has lost power closes no connection.
      socketTimeout: deadlineMs * 2,
      retryStrategy: retryDelay,
      sentinelRetryStrategy: retryDelay,
      // After a failover the old master may live on as a replica.
      reconnectOnError: ({ message }): boolean => message.includes('READONLY'),
      scripts: { runStore: { lua: REDIS_SCRIPT, numberOfKeys: 0 } },
    }) as Connection;
    this.redis.on('error', ({ message, code }: NodeJS.ErrnoException) => {
      const isNews = this.problem === undefined;
      this.problem = message || code || 'unknown cause';
      if (isNews) onConnection?.(this.problem);
    });
    this.redis.on('ready', () => {
      if (this.problem !== undefined) onConnection?.();
      this.problem = undefined;
    });
  }

  /** Waits for the first attempt to connect. If that fails, the store keeps trying, and its methods say why. */
  static async open(address: RedisAddress, options: RedisStoreOptions = {}): Promise<RedisStore> {
    const store = new RedisStore(address, options.deadlineMs ?? LIMITS.redisCallMs, options.onConnection);
    await once(store.redis, 'ready', { signal: AbortSignal.timeout(store.deadlineMs) }).catch(() => {});
    return store;
  }

  async get<T>({ name }: Collection<T>, key: string): Promise<T | undefined> {
    const value = await this.run<string | null>('get', [name, key]);
    return value === null ? undefined : (JSON.parse(value) as T);
  }

  async put<T>({ name }: Collection<T>, key: string, value: T, expiresAt?: number): Promise<void> {
    await this.run('put', [name, key, JSON.stringify(value), expiryOf(expiresAt)]);
  }

  async update<T>({ name }: Collection<T>, key: string, change: (present: T) => T | undefined): Promise<T | undefined> {
    const deadline = Date.now() + this.deadlineMs;
    do {
      const present = await this.run<string | null>('get', [name, key]);
      const next = present === null ? undefined : change(JSON.parse(present) as T);
      if (present === null || next === undefined) return undefined;
      if (await this.run<number>('swap', [name, key, present, JSON.stringify(next)])) return next;
    } while (Date.now() < deadline);
    throw storeUnavailable('too many are changing the same record');
  }

  async take<T>({ name }: Collection<T>, key: string): Promise<T | undefined> {
    const value = await this.run<string | null>('take', [name, key]);
    return value === null ? undefined : (JSON.parse(value) as T);
  }

  async list<T>({ name }: Collection<T>, range: KeyRange = {}): Promise<[string, T][]> {
    const [low, high] = ['-', `(${endOf(range)}`];
    const command = range.descending ? ['ZREVRANGEBYLEX', high, low] : ['ZRANGEBYLEX', low, high];
    const rows = await this.run<[string, string][]>('list', [name, ...command, range.limit ?? -1]);
    return rows.map(([key, value]) => [key, JSON.parse(value) as T]);
  }

  async count(counter: string, by: number, windowMs: number): Promise<WindowCount> {
    const [count, remainingMs] = await this.run<[number, number]>('count', [counter, by, windowMs]);
    return { count, resetsAt: Date.now() + remainingMs };
  }

  async lock(keys: string[], owner: string, ms: number): Promise<boolean> {
    return (await this.run<number>('lock', [owner, ms, ...keys])) === 1;
  }

  async dump(): Promise<StoredDocument[]> {
    const rows = await this.run<[string, string, string, string | null][]>('dump');
    return rows.map(([collection, key, json, expiry]) => ({
      collection,
      key,
      json,
      expiresAt: expiry === null ? undefined : Number(expiry),
    }));
  }

  async fill(documents: StoredDocument[]): Promise<boolean> {
    const fields = documents.flatMap(({ collection, key, json, expiresAt }) => [
      collection,
      key,
      json,
      expiryOf(expiresAt),
    ]);
    return (await this.run<number>('fill', fields)) === 1;
  }

  async ping(): Promise<void> {
    await this.run('ping');
  }

  async close(): Promise<void> {
    this.redis.disconnect();
  }

  private async run<Reply>(method: string, args: Argument[] = []): Promise<Reply> {
    try {
      return (await this.redis.runStore([this.address.db, this.address.prefix, method, ...args])) as Reply;
    } catch (error) {
      throw storeUnavailable(
        this.redis.status === 'ready'
          ? `Redis: ${(error as Error).message.replace(/ script: .*|\.$/, '')}`
          : `there is no connection to Redis (${this.problem ?? this.redis.status})`,
      );
    }
  }
}
