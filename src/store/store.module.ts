import { join } from 'node:path';
import { Global, Module, type OnApplicationShutdown } from '@nestjs/common';
import { OwnInstance } from '../iobroker/own-instance.js';
import { SqliteStore } from './sqlite-store.js';
import { Store } from './store.js';

function openStore({ dataFolder }: OwnInstance): Store {
  return new SqliteStore(join(dataFolder, 'store.sqlite'));
}

@Global()
@Module({ providers: [{ provide: Store, useFactory: openStore, inject: [OwnInstance] }], exports: [Store] })
export class StoreModule implements OnApplicationShutdown {
  constructor(private readonly store: Store) {}

  onApplicationShutdown(): Promise<void> {
    return this.store.close();
  }
}
