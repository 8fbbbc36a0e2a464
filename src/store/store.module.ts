import { join } from 'node:path';
import { Global, Module, type OnApplicationShutdown } from '@nestjs/common';
import { Log } from '../iobroker/log.js';
import { OwnInstance } from '../iobroker/own-instance.js';
import { parseRedisUrl } from '../settings/redis-url.js';
import { Settings } from '../settings/settings.js';
import { SqliteStore } from './sqlite-store.js';
import { Store } from './store.js';

async function openStore({ dataFolder }: OwnInstance, { redisUrl }: Settings, log: Log): Promise<Store> {
  const address = parseRedisUrl(redisUrl);
  if (!address) return new SqliteStore(join(dataFolder, 'store.sqlite'));
  const { RedisStore } = await import('./redis-store.js');
  return RedisStore.open(address, {
    onConnection: (problem) =>
      problem
        ? log.write('warn', `No connection to Redis (${problem}). What needs it is refused until it is back.`)
        : log.write('info', 'Redis is back.'),
  });
}

@Global()
@Module({
  providers: [{ provide: Store, useFactory: openStore, inject: [OwnInstance, Settings, Log] }],
  exports: [Store],
})
export class StoreModule implements OnApplicationShutdown {
  constructor(private readonly store: Store) {}

  onApplicationShutdown(): Promise<void> {
    return this.store.close();
  }
}
