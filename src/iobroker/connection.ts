import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { exhaustMap, interval, Subject, type Subscription } from 'rxjs';
import { IoBrokerHost } from './host.js';
import { SILENCE_MS } from './listing-times.js';
import { Log } from './log.js';

const PROBE_EVERY_MS = 1000;

/**
 * ioBroker's database clients reconnect 5 s after a loss and tell no one, and events in between are gone. Renewing a
 * subscription changes nothing, but travels on the connection that carries the events, and so waits out such a gap.
 */
@Injectable()
export class Connection implements OnModuleInit, OnModuleDestroy {
  /** Events flow again, and some may have been missed. */
  readonly regained = new Subject<void>();
  private isInDoubt = false;
  private probing?: Subscription;

  constructor(
    private readonly host: IoBrokerHost,
    private readonly log: Log,
  ) {}

  onModuleInit(): void {
    this.probing = interval(PROBE_EVERY_MS)
      .pipe(exhaustMap(() => this.probe()))
      .subscribe((isBack) => {
        if (!isBack) return;
        this.log.write('info', "ioBroker's databases answer again. Catching up with what changed meanwhile.");
        this.regained.next();
      });
  }

  onModuleDestroy(): void {
    this.probing?.unsubscribe();
    this.regained.complete();
  }

  private async probe(): Promise<boolean> {
    const { adapter, namespace, everything } = this.host;
    const started = performance.now();
    const answers = await Promise.allSettled([
      adapter.subscribeForeignObjectsAsync(everything),
      adapter.subscribeForeignStatesAsync(`${namespace}.control.${everything}`),
    ]);
    const hadGap = this.isInDoubt || performance.now() - started > SILENCE_MS;
    this.isInDoubt = answers.some(({ status }) => status === 'rejected');
    return hadGap && !this.isInDoubt;
  }
}
