import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { Observable } from 'rxjs';
import { reading, writing } from './database-call.js';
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

  async put(object: ioBroker.Object, user: string): Promise<void> {
    const stamped = { ...object, from: `system.adapter.${this.host.namespace}`, user, ts: Date.now() };
    await writing(this.host.adapter.setForeignObjectAsync(object._id, stamped as ioBroker.SettableObject));
  }

  /** Also deletes a state's value and takes the id out of every enum. */
  async delete(id: string): Promise<void> {
    await writing(this.host.adapter.delForeignObjectAsync(id));
  }

  onModuleDestroy(): void {
    if (!this.host.isBorrowed) this.host.adapter.unsubscribeForeignObjects('*', () => {});
  }
}
