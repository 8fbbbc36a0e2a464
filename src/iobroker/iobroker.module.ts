import { type DynamicModule, Module } from '@nestjs/common';
import { FilesDb } from './files-db.js';
import { IoBrokerHost } from './host.js';
import { LogFeed } from './log-feed.js';
import { Log } from './log.js';
import { Messenger } from './messenger.js';
import { ObjectsDb } from './objects-db.js';
import { StateFeed } from './state-feed.js';
import { StatesDb } from './states-db.js';

const SERVICES = [FilesDb, Log, LogFeed, Messenger, ObjectsDb, StateFeed, StatesDb];

/** The only code that touches the adapter object. */
@Module({})
export class IoBrokerModule {
  static of(host: IoBrokerHost): DynamicModule {
    return {
      module: IoBrokerModule,
      global: true,
      providers: [{ provide: IoBrokerHost, useValue: host }, ...SERVICES],
      exports: SERVICES,
    };
  }
}
