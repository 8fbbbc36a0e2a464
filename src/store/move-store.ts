import { existsSync } from 'node:fs';
import { parseRedisUrl, REDIS_URL_FORMS } from '../settings/redis-url.js';
import { RedisStore } from './redis-store.js';
import { SqliteStore } from './sqlite-store.js';
import type { Store } from './store.js';

const MOVE_MS = 120_000;

/** Errors never quote a place, which may hold a password. */
async function open(place: string, role: 'source' | 'target', password?: string): Promise<Store> {
  const address = parseRedisUrl(place);
  if (address) return RedisStore.open({ ...address, password: address.password ?? password }, { deadlineMs: MOVE_MS });
  if (place.includes('://') || !place.endsWith('.sqlite'))
    throw new Error(`The ${role} must be a file that ends in .sqlite, or ${REDIS_URL_FORMS}.`);
  if (role === 'source' && !existsSync(place)) throw new Error('The source file does not exist.');
  return new SqliteStore(place);
}

async function use<Result>(opening: Promise<Store>, work: (store: Store) => Promise<Result>): Promise<Result> {
  const store = await opening;
  return work(store).finally(() => store.close());
}

/** Copies every document into an empty store, all or none, and resolves to their number. The source stays as it is. */
export async function moveStore(from: string, to: string, redisPassword?: string): Promise<number> {
  const documents = await use(open(from, 'source', redisPassword), (source) => source.dump());
  if (documents.length === 0) throw new Error('The source holds no data. Check its path, or its database and prefix.');
  if (!(await use(open(to, 'target', redisPassword), (target) => target.fill(documents))))
    throw new Error('The target holds data already, and nothing was written. Choose another prefix or a new file.');
  return documents.length;
}
