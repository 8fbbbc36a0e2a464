import { Injectable } from '@nestjs/common';

/** Shorter than the 5 s after which ioBroker's database clients reconnect. */
export const SILENCE_MS = 3000;

/**
 * On a slow machine, listing all objects keeps ioBroker silent for as long as a lost connection does. Taken for one,
 * each listing would cause the next. So a listing excuses a silence, unless it took that much longer than the last.
 */
@Injectable()
export class ListingTimes {
  private lastMs = -Infinity;
  private excusedUntil = Promise.resolve(0);

  watch(listing: Promise<unknown>): void {
    const started = performance.now();
    this.excusedUntil = listing.then(
      () => {
        const ended = performance.now();
        const wasUsual = ended - started < this.lastMs + SILENCE_MS;
        this.lastMs = ended - started;
        return wasUsual ? ended : 0;
      },
      () => 0,
    );
  }

  /** Whether changes of objects may have been missed in a silence that ends now. */
  async isSuspect(): Promise<boolean> {
    const now = performance.now();
    return now - (await this.excusedUntil) > SILENCE_MS;
  }
}
