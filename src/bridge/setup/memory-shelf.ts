import { LRUCache } from 'lru-cache';
import { KeyedQueue } from '../../common/keyed-queue.js';
import { LIMITS } from '../../common/limits.js';
import type { Kept, Shelf } from '../../pages/kit/submissions.js';

/** A refused form holds a token, which must not reach the disk. */
export class MemoryShelf implements Shelf {
  private readonly kept = new LRUCache<string, Kept>({ max: 100, ttl: LIMITS.formResultMs, ttlAutopurge: true });
  private readonly queue = new KeyedQueue();

  async get(key: string): Promise<Kept | undefined> {
    return this.kept.get(key);
  }

  async put(key: string, kept: Kept): Promise<void> {
    this.kept.set(key, kept);
  }

  inTurn<T>(key: string, work: () => Promise<T>): Promise<T> {
    return this.queue.run(key, work);
  }

  /** Once a form has been accepted, its token is a stored one, and Back must not show it. */
  dropRefusals(at: string): void {
    const refusals = [...this.kept].filter(([, kept]) => kept.typed && kept.at === at);
    for (const [key] of refusals) this.kept.delete(key);
  }
}
