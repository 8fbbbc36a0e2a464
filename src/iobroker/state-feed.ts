import { Injectable } from '@nestjs/common';
import { ignoreElements, Observable, share } from 'rxjs';
import { messageOf } from '../common/failure.js';
import { KeyedSubject } from '../common/keyed-subject.js';
import { reading } from './database-call.js';
import { IoBrokerHost, type StateChange } from './host.js';
import { Log } from './log.js';

/** Live values. One ioBroker subscription serves every listener and ends with the last one. */
@Injectable()
export class StateFeed {
  private readonly byId = new KeyedSubject<StateChange>();
  private subscribed: Promise<unknown> = Promise.resolve();

  readonly all: Observable<StateChange> = new Observable<StateChange>((subscriber) => {
    const { adapter, stateChanges, everything, isBorrowed } = this.host;
    const warn = (error: unknown): void => this.log.write('warn', `State subscription: ${messageOf(error)}`);
    // As a string, '*' makes the controller load every object first, which blocks for seconds.
    this.subscribed = adapter.subscribeForeignStatesAsync([everything]).catch(warn);
    const feed = stateChanges.subscribe((change) => {
      subscriber.next(change);
      this.byId.next(change.id, change);
    });
    return (): void => {
      feed.unsubscribe();
      if (!isBorrowed) adapter.unsubscribeForeignStatesAsync('*').catch(warn);
    };
  }).pipe(share());

  private readonly keepFlowing = this.all.pipe(ignoreElements(), share());

  constructor(
    private readonly host: IoBrokerHost,
    private readonly log: Log,
  ) {}

  of(id: string): Observable<StateChange> {
    // Not `merge`, whose layer every change would pass once for each listener.
    return new Observable((subscriber) => this.byId.of(id).subscribe(subscriber).add(this.keepFlowing.subscribe()));
  }

  /** Resolves once ioBroker delivers changes to those who have subscribed here. */
  async flowing(): Promise<void> {
    await reading(this.subscribed);
  }
}
