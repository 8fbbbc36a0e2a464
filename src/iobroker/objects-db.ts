import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { Observable } from 'rxjs';
import { textOf } from '../common/json.js';
import { reading } from './database-call.js';
import { IoBrokerHost, type ObjectChange } from './host.js';
import { ListingTimes } from './listing-times.js';

const FULL_LIST_MS = 120_000;

/** Objects as stored, with no rights applied and no secret masked. */
@Injectable()
export class ObjectsDb implements OnModuleDestroy {
  readonly changes: Observable<ObjectChange>;

  constructor(
    private readonly host: IoBrokerHost,
    private readonly times: ListingTimes,
  ) {
    this.changes = host.objectChanges;
  }

  async get(id: string): Promise<ioBroker.Object | undefined> {
    const { adapter } = this.host;
    const object = await reading(adapter.getForeignObjectAsync(id));
    if (!object || !('protectedNative' in object)) return object ?? undefined;
    // getForeignObject strips protected fields, and writing that back would erase them. Lists keep them.
    const { rows } = await reading(adapter.getObjectListAsync({ startkey: id, endkey: id }));
    return rows.find((row) => row.id === id)?.value;
  }

  /** A value as an instance's `encryptedNative` stores it. */
  async encrypted(value: string): Promise<string> {
    return this.host.adapter.encrypt(textOf((await this.get('system.config'))?.native?.secret), value);
  }

  /** Starts the change feed, then lists everything, so that no change falls between the two. */
  async followAll(): Promise<ioBroker.Object[]> {
    const { adapter } = this.host;
    await reading(adapter.subscribeForeignObjectsAsync(this.host.everything));
    const listing = reading(adapter.getObjectListAsync({ startkey: '', endkey: '\uffff' }), FULL_LIST_MS);
    this.times.watch(listing);
    const { rows } = await listing;
    // The controller answers a failed read with an empty list.
    if (rows.length === 0) throw new Error('ioBroker listed no objects');
    return rows.map((row) => row.value).filter((object) => typeof object?._id === 'string');
  }

  /** Resolves once every change that was made before now has been heard of: it travels on the connection that they do. */
  async caughtUp(): Promise<void> {
    await reading(this.host.adapter.subscribeForeignObjectsAsync(this.host.everything));
    await yieldToOthers();
  }

  onModuleDestroy(): void {
    if (!this.host.isBorrowed) this.host.adapter.unsubscribeForeignObjects('*', () => {});
  }
}
