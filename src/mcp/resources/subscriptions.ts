import type { ServerResponse } from 'node:http';
import { asyncScheduler, Subject, type Subscription, throttleTime } from 'rxjs';
import type { Caller } from '../../access/caller.js';
import { Failure } from '../../common/failure.js';
import { LIMITS } from '../../common/limits.js';
import type { ResourceRegistry } from './resource-registry.js';

const COALESCE_MS = 100;

interface Stream {
  response: ServerResponse;
  notify: (uris: string[]) => void;
  blockedSince?: number;
}

/** One client's subscriptions. Changes collect as a set of URIs, so a burst or a slow reader costs no memory. */
export class Subscriptions {
  private readonly watches = new Map<string, Subscription>();
  private readonly pending = new Set<string>();
  /** Written to the present stream, which may have died without our noticing. */
  private readonly sent = new Set<string>();
  private readonly due = new Subject<void>();
  private readonly flushing = this.due
    .pipe(throttleTime(COALESCE_MS, asyncScheduler, { leading: true, trailing: true }))
    .subscribe(() => this.flush());
  private stream?: Stream;

  constructor(private readonly registry: ResourceRegistry) {}

  async add(caller: Caller, uri: string): Promise<void> {
    const { changes, flowing } = await this.registry.watch(caller, uri);
    if (this.watches.has(uri) || this.flushing.closed) return;
    if (this.watches.size >= LIMITS.subscriptionsPerClient) {
      throw new Failure(
        'too_large',
        `A client can hold ${LIMITS.subscriptionsPerClient} subscriptions.`,
        'Unsubscribe from some.',
      );
    }
    this.watches.set(
      uri,
      changes.subscribe(() => this.mark(uri)),
    );
    await flowing?.();
  }

  remove(uri: string): void {
    this.watches.get(uri)?.unsubscribe();
    for (const collection of [this.watches, this.pending, this.sent]) collection.delete(uri);
  }

  mark(uri: string): void {
    if (this.pending.has(uri)) return;
    this.pending.add(uri);
    this.due.next();
  }

  /** A new stream hears of everything that the one before it may have lost. */
  attach(response: ServerResponse, notify: (uris: string[]) => void): void {
    const stream = { response, notify };
    this.stream = stream;
    response.once('close', () => {
      if (this.stream === stream) this.stream = undefined;
    });
    for (const uri of this.sent) this.pending.add(uri);
    this.sent.clear();
    this.due.next();
  }

  close(): void {
    this.flushing.unsubscribe();
    for (const uri of this.watches.keys()) this.remove(uri);
  }

  private flush(): void {
    const { stream } = this;
    if (!stream || this.pending.size === 0) return;
    if (!stream.response.headersSent || stream.response.writableNeedDrain) return this.waitFor(stream);
    stream.blockedSince = undefined;
    stream.notify([...this.pending]);
    for (const uri of this.pending) this.sent.add(uri);
    this.pending.clear();
  }

  private waitFor(stream: Stream): void {
    if (stream.blockedSince === undefined) stream.response.once('drain', () => (stream.blockedSince = undefined));
    stream.blockedSince ??= Date.now();
    if (Date.now() - stream.blockedSince > LIMITS.stalledReaderMs) stream.response.destroy();
    else setImmediate(() => this.due.next());
  }
}
