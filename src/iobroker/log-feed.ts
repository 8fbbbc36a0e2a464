import { Injectable } from '@nestjs/common';
import { Observable, share } from 'rxjs';
import { reading } from './database-call.js';
import { IoBrokerHost } from './host.js';

/** The source of each new log line. ioBroker forwards lines only while someone listens. */
@Injectable()
export class LogFeed {
  private required: Promise<unknown> = Promise.resolve();

  readonly sources: Observable<string> = new Observable<string>((subscriber) => {
    const { adapter } = this.host;
    const forward = (line: { from?: string }): void => subscriber.next(line.from ?? '');
    adapter.on('log', forward);
    this.required = Promise.resolve(adapter.requireLog?.(true));
    return (): void => {
      adapter.removeListener('log', forward);
      void adapter.requireLog?.(false);
    };
  }).pipe(share());

  constructor(private readonly host: IoBrokerHost) {}

  async flowing(): Promise<void> {
    await reading(this.required);
  }
}
