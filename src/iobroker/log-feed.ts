import { Injectable } from '@nestjs/common';
import { catchError, defer, EMPTY, exhaustMap, mergeAll, mergeMap, Observable, share, timer } from 'rxjs';
import { reading } from './database-call.js';
import { IoBrokerHost } from './host.js';
import { parseLogLines } from './log-lines.js';
import { Messenger } from './messenger.js';

const POLL_MS = 1000;
const POLLED_LINES = 500;

/** The source of each new log line. ioBroker forwards lines only while someone listens. */
@Injectable()
export class LogFeed {
  private required: Promise<unknown> = Promise.resolve();

  readonly sources: Observable<string> = defer(() => (this.host.isBorrowed ? this.polled() : this.forwarded())).pipe(
    share(),
  );

  constructor(
    private readonly host: IoBrokerHost,
    private readonly messenger: Messenger,
  ) {}

  async flowing(): Promise<void> {
    await reading(this.required);
  }

  private forwarded(): Observable<string> {
    return new Observable<string>((subscriber) => {
      const { adapter } = this.host;
      const forward = (line: { from?: string }): void => subscriber.next(line.from ?? '');
      adapter.on('log', forward);
      this.required = Promise.resolve(adapter.requireLog?.(true));
      return (): void => {
        adapter.removeListener('log', forward);
        void adapter.requireLog?.(false);
      };
    });
  }

  /** ioBroker forwards nothing to web, so the end of each host's log file is read instead. */
  private polled(): Observable<string> {
    const since = Date.now();
    const hosts = reading(this.host.adapter.getObjectViewAsync('system', 'host', {}));
    this.required = hosts;
    return defer(async () => (await hosts).rows).pipe(
      catchError(() => EMPTY),
      mergeAll(),
      mergeMap(({ id }) => this.poll(id, since)),
    );
  }

  private poll(hostId: string, since: number): Observable<string> {
    let seen: Set<string> | undefined;
    const newSources = async (): Promise<Set<string>> => {
      const answer = await this.messenger.askHost(hostId, 'getLogs', POLLED_LINES);
      const lines = parseLogLines(Array.isArray(answer) ? answer : [], hostId);
      const keys = lines.map(({ ts, source, message }) => `${ts} ${source} ${message}`);
      // Processes write to the file with a lag, so after the first look a line's time does not tell whether it is new.
      const fresh = lines.filter(({ ts }, index) => (seen ? !seen.has(keys[index]!) : ts >= since));
      seen = new Set(keys);
      return new Set(fresh.map(({ source }) => source));
    };
    return timer(0, POLL_MS).pipe(
      exhaustMap(() => newSources().catch((): string[] => [])),
      mergeAll(),
    );
  }
}
