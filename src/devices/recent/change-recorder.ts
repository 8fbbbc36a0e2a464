import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Subject, type Subscription } from 'rxjs';
import { Catalog } from '../../catalog/catalog.js';
import type { Entry } from '../../catalog/entry.js';
import { isRuleMemory } from '../../catalog/special-states.js';
import { LIMITS } from '../../common/limits.js';
import { abbreviate } from '../../common/text.js';
import { Connection } from '../../iobroker/connection.js';
import type { StateChange } from '../../iobroker/host.js';
import { StateFeed } from '../../iobroker/state-feed.js';
import { Settings } from '../../settings/settings.js';
import { ChangeBuffer, type RecordedChange } from './change-buffer.js';

const HOUSEKEEPING = /^system\.(?!.*\.alive$)/;
const VALUE_CHARACTERS = 200;

/** A measurement, as opposed to something that happened: a switch, a contact, a set-point or any command. */
export function isMeasurement({ writable, valueType, labels }: Entry): boolean {
  return !writable && valueType !== 'boolean' && !labels;
}

function kept(value: ioBroker.StateValue): ioBroker.StateValue {
  const text = typeof value === 'object' && value !== null ? JSON.stringify(value) : value;
  // Copied, because a slice would keep the whole of a large value alive.
  return typeof text === 'string' && text.length > VALUE_CHARACTERS
    ? structuredClone(abbreviate(text, VALUE_CHARACTERS))
    : text;
}

/** Remembers recent changes in memory. Measurements have a buffer of their own, so they cannot push events out. */
@Injectable()
export class ChangeRecorder implements OnModuleInit, OnModuleDestroy {
  readonly startedAt: number = Date.now();
  readonly events = new ChangeBuffer(LIMITS.eventsPerState, this.startedAt);
  readonly measurements = new ChangeBuffer(LIMITS.measurementsPerState, this.startedAt);
  readonly recorded = new Subject<RecordedChange>();
  seq = 0;
  private recording?: Subscription;

  constructor(
    private readonly catalog: Catalog,
    private readonly feed: StateFeed,
    private readonly settings: Settings,
    private readonly connection: Connection,
  ) {}

  onModuleInit(): void {
    if (this.settings.offers('home')) this.recording = this.feed.all.subscribe((change) => this.record(change));
    this.recording?.add(
      this.connection.regained.subscribe(() => (this.events.reachesBack = this.measurements.reachesBack = Date.now())),
    );
  }

  onModuleDestroy(): void {
    this.recording?.unsubscribe();
    this.recorded.complete();
  }

  private record({ id, state }: StateChange): void {
    const entry = this.catalog.get(id);
    if (!state || !entry || HOUSEKEEPING.test(id) || isRuleMemory(id)) return;
    const buffer = isMeasurement(entry) ? this.measurements : this.events;
    const [latest, val] = [buffer.latest(id), kept(state.val)];
    // The controller moves `lc` only when the value differs. A key press repeats its value and is an event all the same.
    const isNews = !state.ack || state.lc === state.ts || entry.role.startsWith('button');
    if (state.ack && latest && !latest.ack && !latest.confirmed && latest.val === val) latest.confirmed = true;
    else if (isNews && !(buffer === this.measurements && latest?.val === val)) {
      const { ts, ack, q, from, user, c } = state;
      const change = {
        seq: ++this.seq,
        seenAt: Date.now(),
        id: entry.id,
        val,
        previous: latest?.val,
        ts,
        ack,
        q,
        from,
        user,
        c,
      };
      buffer.add(change);
      this.recorded.next(change);
    }
  }
}
