import { Injectable } from '@nestjs/common';
import { acting } from '../access/action.js';
import { Locks } from '../changes/locks.js';
import { asFailure } from '../common/failure.js';
import { LIMITS } from '../common/limits.js';
import { Sealer } from '../journal/sealer.js';
import type { Kept, Shelf } from '../pages/kit/submissions.js';
import { type Collection, Store } from '../store/store.js';

/** Sealed, because an outcome can hold a new token. */
const OUTCOMES: Collection<string> = { name: 'form-outcomes' };

/** In the store, since another replica may serve the page that a form leads to. */
@Injectable()
export class FormShelf implements Shelf {
  constructor(
    private readonly store: Store,
    private readonly sealer: Sealer,
    private readonly locks: Locks,
  ) {}

  async get(key: string): Promise<Kept | undefined> {
    const sealed = await this.store.get(OUTCOMES, key);
    return sealed === undefined ? undefined : this.sealer.open<Kept>(sealed);
  }

  /** The work is done by now, and a full disk must not make a stop look refused. */
  async put(key: string, kept: Kept): Promise<void> {
    const stored = this.store.put(OUTCOMES, key, await this.sealer.seal(kept), Date.now() + LIMITS.formResultMs);
    await (kept.tone !== 'bad' && !kept.details ? stored.catch(asFailure) : stored);
  }

  inTurn<T>(key: string, work: () => Promise<T>): Promise<T> {
    return this.locks.during(acting({}, { tool: 'form' }).action, [`form ${key}`], work);
  }
}
