import { Injectable } from '@nestjs/common';
import { acting } from '../../../access/action.js';
import { Locks } from '../../../changes/locks.js';
import { hashOf } from '../../../common/hash.js';
import { Sealer } from '../../../journal/sealer.js';
import { type Collection, Store } from '../../../store/store.js';

/** Sealed, because an answer holds a code or tokens. */
const ANSWERS: Collection<string> = { name: 'oauth-answers' };

/** Lets a request that arrives twice, here or on another replica, get the answer that the first one got. */
@Injectable()
export class Repeats {
  constructor(
    private readonly store: Store,
    private readonly sealer: Sealer,
    private readonly locks: Locks,
  ) {}

  /** One at a time for each subject, which may be a secret. */
  inTurn<T>(subject: string, work: () => Promise<T>): Promise<T> {
    return this.locks.during(acting({}, { tool: 'oauth' }).action, [`oauth ${hashOf(subject)}`], work);
  }

  async recall<T>(key: string): Promise<T | undefined> {
    const sealed = await this.store.get(ANSWERS, hashOf(key));
    return sealed === undefined ? undefined : this.sealer.open<T>(sealed);
  }

  /** The work is done by now, so the first answer must go out even if no copy can be kept. */
  async keep(key: string, answer: object, ms: number): Promise<void> {
    await this.sealer
      .seal(answer)
      .then((sealed) => this.store.put(ANSWERS, hashOf(key), sealed, Date.now() + ms))
      .catch(() => {});
  }
}
