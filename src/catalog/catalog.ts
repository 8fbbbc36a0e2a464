import { setImmediate as yieldToOthers, setTimeout as pause } from 'node:timers/promises';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { type Observable, Subject, type Subscription } from 'rxjs';
import { messageOf } from '../common/failure.js';
import { patternMatcher } from '../common/ids.js';
import { textOf } from '../common/json.js';
import { KeyedSubject } from '../common/keyed-subject.js';
import { TimeSlicer } from '../common/time-slicer.js';
import type { ObjectChange } from '../iobroker/host.js';
import { Log } from '../iobroker/log.js';
import { ObjectsDb } from '../iobroker/objects-db.js';
import { type Entry, forgetShared, toEntry } from './entry.js';
import { type Block, SortedIds } from './sorted-ids.js';

const ENTRIES_PER_TURN = 1000;
const RETRY_MS = 5000;

/** Holds only what differs from `base`. Copying a large installation's entries would hold up other calls. */
class Overlay extends Map<string, Entry> {
  constructor(private readonly base: ReadonlyMap<string, Entry>) {
    super();
  }

  override get(id: string): Entry | undefined {
    return this.has(id) ? super.get(id) : this.base.get(id);
  }

  override delete(id: string): boolean {
    return Boolean(this.set(id, undefined as never));
  }
}

export interface CatalogChange {
  id: string;
  before?: Entry;
  after?: Entry;
}

/** A live index of every object. It knows nothing of rights: filter what you take from it. */
@Injectable()
export class Catalog implements OnModuleInit, OnModuleDestroy {
  readonly changes = new Subject<CatalogChange>();
  private readonly changesById = new KeyedSubject<CatalogChange>();
  private entries = new Map<string, Entry>();
  private readonly loading = Promise.withResolvers<void>();
  private ids = new SortedIds();
  private backlog: ObjectChange[] | undefined = [];
  private feed?: Subscription;

  constructor(
    private readonly objects: ObjectsDb,
    private readonly log: Log,
  ) {}

  get loaded(): Promise<void> {
    return this.loading.promise;
  }

  get isLoaded(): boolean {
    return this.backlog === undefined;
  }

  get size(): number {
    return this.entries.size;
  }

  get language(): string {
    return textOf(this.get('system.config')?.extra.language) || 'en';
  }

  get currency(): string {
    return textOf(this.get('system.config')?.extra.currency).trim().slice(0, 10) || '€';
  }

  get(id: string): Entry | undefined {
    return this.entries.get(id);
  }

  all(): Iterable<Entry> {
    return this.entries.values();
  }

  /** In the order of their ids. Other calls are served meanwhile. */
  async filter(accepts: (entry: Entry) => boolean): Promise<Entry[]> {
    const [found, slicer]: [Entry[], TimeSlicer] = [[], new TimeSlicer()];
    for (const [index, block] of this.blocks().entries()) {
      for (const id of block) {
        const entry = this.entries.get(id);
        if (entry && accepts(entry)) found.push(entry);
      }
      if (index % 4 === 0) await slicer.yieldIfDue();
    }
    return found;
  }

  /** Every id, in order. */
  blocks(): Block[] {
    return this.ids.allBlocks();
  }

  startingWith(prefix: string): Entry[] {
    return this.entriesOf(this.ids.startingWith(prefix));
  }

  below(id: string): Entry[] {
    return this.startingWith(`${id}.`);
  }

  matching(pattern: string): Entry[] {
    const matches = patternMatcher(pattern);
    const ids = this.ids.startingWith(pattern.split('*', 1)[0] ?? '');
    return this.entriesOf(ids.filter(matches));
  }

  around(id: string, reach: number): Entry[] {
    return this.entriesOf(this.ids.around(id, reach));
  }

  /** Some may have been deleted since the ids were taken. */
  entriesOf(ids: readonly string[]): Entry[] {
    return ids.map((id) => this.entries.get(id)).filter((entry) => entry !== undefined);
  }

  changesOf(id: string): Observable<CatalogChange> {
    return this.changesById.of(id);
  }

  /** For trying changes out: they stay in the fork. Its `all` and `size` know only those. */
  fork(): Catalog {
    const copy = new Catalog(this.objects, this.log);
    [copy.entries, copy.ids, copy.backlog] = [new Overlay(this.entries), this.ids.copy(), undefined];
    copy.loading.resolve();
    return copy;
  }

  /** Also called right after our own writes, so that the next call sees them before ioBroker's event arrives. */
  apply({ id, object }: ObjectChange): void {
    this.put(id, object ? toEntry(id, object) : undefined);
  }

  put(id: string, after: Entry | undefined): void {
    const before = this.entries.get(id);
    if (after) {
      this.entries.set(id, after);
      this.ids.add(id);
    } else {
      this.entries.delete(id);
      this.ids.delete(id);
    }
    if (!before && !after) return;
    const change = { id, before, after };
    this.changes.next(change);
    this.changesById.next(id, change);
  }

  onModuleInit(): void {
    this.feed = this.objects.changes.subscribe((change) =>
      this.backlog ? this.backlog.push(change) : this.apply(change),
    );
    void this.loadUntilDone();
  }

  onModuleDestroy(): void {
    this.feed?.unsubscribe();
    this.changes.complete();
  }

  private async loadUntilDone(): Promise<void> {
    while (!this.isLoaded && !this.feed?.closed) {
      try {
        await this.load();
      } catch (error) {
        this.log.write('warn', `Could not load the objects, trying again: ${messageOf(error)}`);
        await pause(RETRY_MS, undefined, { ref: false });
      }
    }
  }

  private async load(): Promise<void> {
    for (const [index, object] of (await this.objects.followAll()).entries()) {
      if (typeof object._id === 'string') this.entries.set(object._id, toEntry(object._id, object));
      if (index % ENTRIES_PER_TURN === 0) await yieldToOthers();
    }
    forgetShared();
    this.ids = new SortedIds(this.entries.keys());
    for (const change of this.backlog ?? []) this.apply(change);
    this.backlog = undefined;
    this.loading.resolve();
  }
}
