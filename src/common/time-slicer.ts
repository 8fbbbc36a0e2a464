import { setImmediate as yieldToOthers } from 'node:timers/promises';

const TURN_MS = 2;

/** Cuts long work into turns, between which other calls are served. */
export class TimeSlicer {
  private started = performance.now();

  async yieldIfDue(): Promise<void> {
    if (performance.now() - this.started < TURN_MS) return;
    await yieldToOthers();
    this.started = performance.now();
  }

  async map<Item, Result>(items: readonly Item[], work: (item: Item) => Result): Promise<Result[]> {
    const results: Result[] = [];
    for (const item of items) {
      results.push(work(item));
      await this.yieldIfDue();
    }
    return results;
  }
}
