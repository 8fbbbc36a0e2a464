import { type DynamicModule, Module } from '@nestjs/common';
import { Accounts } from './accounts.js';
import { BackupFolder } from './backup-folder.js';
import { Connection } from './connection.js';
import { DatabaseWriter } from './database-writer.js';
import { FilesDb } from './files-db.js';
import { HostCommands } from './host-commands.js';
import { IoBrokerHost } from './host.js';
import { ListingTimes } from './listing-times.js';
import { LogFeed } from './log-feed.js';
import { Log } from './log.js';
import { Messenger } from './messenger.js';
import { ObjectsDb } from './objects-db.js';
import { OwnInstance } from './own-instance.js';
import { StateFeed } from './state-feed.js';
import { StatesDb } from './states-db.js';
import { WebSessions } from './web-sessions.js';

const SERVICES = [
  Accounts,
  BackupFolder,
  Connection,
  DatabaseWriter,
  FilesDb,
  HostCommands,
  ListingTimes,
  Log,
  LogFeed,
  Messenger,
  ObjectsDb,
  OwnInstance,
  StateFeed,
  StatesDb,
  WebSessions,
];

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
