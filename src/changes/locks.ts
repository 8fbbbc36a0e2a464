import { setTimeout as pause } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { Action } from '../access/action.js';
import { Catalog } from '../catalog/catalog.js';
import { storedIdOf } from '../catalog/entry.js';
import { withDeadline } from '../common/deadline.js';
import { Failure, nothingWritten } from '../common/failure.js';
import { LIMITS } from '../common/limits.js';
import { ObjectsDb } from '../iobroker/objects-db.js';
import { Store } from '../store/store.js';

/** Held for every change of objects or files. Two edits that are harmless alone could together end a protection. */
export const CONFIGURATION = 'the configuration';
const POLL_MS = 20;

/** Keeps two actions, on this replica or another, from working on the same thing at once. */
@Injectable()
export class Locks {
  private readonly owners = new Map<string, string>();
  private released = Promise.withResolvers<void>();

  constructor(
    private readonly catalog: Catalog,
    private readonly objects: ObjectsDb,
    private readonly store: Store,
  ) {}

  /**
   * Waits for all of the ids at once and holds none meanwhile, so that no two can wait for each other. An action may
   * ask again for what it holds. An alias stands for its target.
   */
  async during<T>(action: Action, ids: string[], work: () => Promise<T>): Promise<T> {
    const all = new Set(ids.map((id) => storedIdOf(this.catalog.get(id) ?? { id })));
    const keys = [...all].filter((key) => this.owners.get(key) !== action.id);
    if (action.dryRun || keys.length === 0) return work();
    await this.acquire(action, keys);
    const renewal = setInterval(
      () => void this.store.lock(this.heldOf(action, keys), action.id, LIMITS.lockLeaseMs).catch(() => {}),
      LIMITS.lockLeaseMs / 4,
    ).unref();
    try {
      // The index must hold what the last owner wrote, on whichever replica.
      if (keys.includes(CONFIGURATION)) await this.objects.caughtUp().catch(nothingWritten);
      return await work();
    } finally {
      clearInterval(renewal);
      await this.release(action, keys);
    }
  }

  async release(action: Action, keys: string[]): Promise<void> {
    const held = this.heldOf(action, keys);
    if (held.length === 0) return;
    // Where this fails, the lease runs out.
    await this.store.lock(held, action.id, 0).catch(() => {});
    this.forget(held);
  }

  private async acquire({ id }: Action, keys: string[]): Promise<void> {
    const deadline = Date.now() + LIMITS.lockWaitMs;
    const wait = async (event: Promise<unknown>): Promise<void> => {
      const busy = (): Failure =>
        new Failure(
          'unavailable',
          'Another change of the same thing is still under way. Nothing was written.',
          'Try again shortly.',
        );
      await withDeadline(event, deadline - Date.now(), busy);
    };
    while (keys.some((key) => this.owners.has(key))) await wait(this.released.promise);
    for (const key of keys) this.owners.set(key, id);
    try {
      while (!(await this.store.lock(keys, id, LIMITS.lockLeaseMs).catch(nothingWritten))) await wait(pause(POLL_MS));
    } catch (error) {
      this.forget(keys);
      throw error;
    }
  }

  private heldOf({ id }: Action, keys: string[]): string[] {
    return keys.filter((key) => this.owners.get(key) === id);
  }

  private forget(keys: string[]): void {
    for (const key of keys) this.owners.delete(key);
    this.released.resolve();
    this.released = Promise.withResolvers();
  }
}
