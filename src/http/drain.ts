import { EventEmitter, once } from 'node:events';
import type { NextFunction, Request, Response } from 'express';
import { LIMITS } from '../common/limits.js';
import { isGone } from '../common/responses.js';

function isStream(request: Request): boolean {
  return request.method === 'GET'
    ? Boolean(request.headers.accept?.toLowerCase().includes('text/event-stream'))
    : request.headers['mcp-method'] === 'subscriptions/listen';
}

/** Lets requests in flight finish before a shutdown. Streams never would, so nothing waits for them. */
export class Drain {
  private readonly events = new EventEmitter();
  private inFlight = 0;
  private isStopping = false;

  readonly admit = (request: Request, response: Response, next: NextFunction): void => {
    // Inside web a request waits for our start, and its client may have left.
    if (isGone(response)) return;
    if (this.isStopping) {
      const error_description = 'The server is shutting down. Nothing was done. Try again shortly.';
      response.status(503).set({ 'Retry-After': '5', Connection: 'close' });
      return void response.json({ error: 'unavailable', error_description });
    }
    if (!isStream(request)) {
      this.inFlight++;
      response.once('close', () => --this.inFlight === 0 && this.events.emit('idle'));
    }
    next();
  };

  async finish(): Promise<void> {
    this.isStopping = true;
    if (this.inFlight > 0)
      await once(this.events, 'idle', { signal: AbortSignal.timeout(LIMITS.shutdownMs) }).catch(() => {});
  }
}
