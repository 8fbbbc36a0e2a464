import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { concatMap, defer, filter, mergeMap, retry, type Subscription } from 'rxjs';
import { Connection } from '../iobroker/connection.js';
import { ListingTimes } from '../iobroker/listing-times.js';
import { ObjectsDb } from '../iobroker/objects-db.js';
import { Catalog } from './catalog.js';
import { toEntry } from './entry.js';

const OBJECTS_PER_TURN = 500;
const RETRY_MS = 5000;

/** After a gap in ioBroker's events, applies to the index whatever differs from the database, as ordinary changes. */
@Injectable()
export class CatchUp implements OnModuleInit, OnModuleDestroy {
  private following?: Subscription;

  constructor(
    private readonly catalog: Catalog,
    private readonly objects: ObjectsDb,
    private readonly connection: Connection,
    private readonly listings: ListingTimes,
  ) {}

  onModuleInit(): void {
    const untilDone = defer(() => this.compare()).pipe(retry({ delay: RETRY_MS }));
    this.following = this.connection.regained
      .pipe(
        mergeMap(() => this.listings.isSuspect()),
        filter(Boolean),
        concatMap(() => untilDone),
      )
      .subscribe();
  }

  onModuleDestroy(): void {
    this.following?.unsubscribe();
  }

  private async compare(): Promise<void> {
    await this.catalog.loaded;
    // An event that arrives meanwhile is newer than the list, or is followed by one that is.
    const heardOf = new Set<string>();
    const listening = this.objects.changes.subscribe(({ id }) => heardOf.add(id));
    listening.add(this.catalog.changes.subscribe(({ id }) => heardOf.add(id)));
    try {
      const gone = new Set(Array.from(this.catalog.all(), ({ id }) => id));
      for (const [index, object] of (await this.objects.followAll()).entries()) {
        if (index % OBJECTS_PER_TURN === 0) await yieldToOthers();
        const id = object._id;
        gone.delete(id);
        if (!heardOf.has(id) && !isDeepStrictEqual(this.catalog.get(id), toEntry(id, object)))
          this.catalog.apply({ id, object });
      }
      for (const id of gone) if (!heardOf.has(id)) this.catalog.apply({ id, object: null });
    } finally {
      listening.unsubscribe();
    }
  }
}
