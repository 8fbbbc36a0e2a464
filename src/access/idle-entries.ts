import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { auditTime, concatMap, from, startWith, type Subscription, switchMap } from 'rxjs';
import { Catalog } from '../catalog/catalog.js';
import { Enums } from '../catalog/enums.js';
import { quote } from '../common/text.js';
import { Log } from '../iobroker/log.js';
import { Settings } from '../settings/settings.js';
import { IdList } from './id-list.js';
import { LISTS } from './policy.js';

const RECHECK_MS = 10_000;

/** Warns in the log of each entry of the owner's lists that covers nothing: at the start, and when it comes to that. */
@Injectable()
export class IdleEntries implements OnModuleInit, OnModuleDestroy {
  /** For each entry that was checked, one id that it covered then. It spares most searches. */
  private readonly witnesses = new Map<string, string | undefined>();
  private readonly changedIds = new Set<string>();
  private watching?: Subscription;

  constructor(
    private readonly catalog: Catalog,
    private readonly enums: Enums,
    private readonly settings: Settings,
    private readonly log: Log,
  ) {}

  onModuleInit(): void {
    if (LISTS.every((list) => this.settings[list].length === 0)) return;
    this.watching = from(this.catalog.loaded)
      .pipe(
        switchMap(() => this.catalog.changes.pipe(auditTime(RECHECK_MS), startWith(undefined))),
        concatMap(() => this.checkAll()),
      )
      .subscribe();
    this.watching.add(this.catalog.changes.subscribe(({ id }) => this.changedIds.add(id)));
  }

  onModuleDestroy(): void {
    this.watching?.unsubscribe();
  }

  private async checkAll(): Promise<void> {
    const changed = [...this.changedIds];
    this.changedIds.clear();
    for (const item of new Set(LISTS.flatMap((list) => this.settings[list]))) {
      this.check(item, changed);
      await nextTurn();
    }
  }

  private check(item: string, changed: string[]): void {
    const list = new IdList([item], this.catalog, this.enums);
    const witness = this.witnesses.get(item);
    if (witness && this.catalog.get(witness) && list.holds(witness)) return;
    const wasIdle = this.witnesses.has(item) && !witness;
    if (wasIdle && !changed.some((id) => list.holds(id))) return;
    const [found] = list.covered();
    this.witnesses.set(item, found?.id);
    if (found || wasIdle) return;
    for (const name of LISTS.filter((other) => this.settings[other].includes(item)))
      this.log.write(
        'warn',
        `The entry ${quote(item)} of the setting "${name}" covers nothing. Check it on the settings page.`,
      );
  }
}
