import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { asFailure, type Failure } from '../../common/failure.js';
import { ChangeApplier } from './change-applier.js';
import { type Change, subjectOf } from './change.js';
import { WriteRules } from './write-rules.js';

/** Every change passes here, whichever tool asks. */
@Injectable()
export class WriteGate {
  constructor(
    private readonly rules: WriteRules,
    private readonly applier: ChangeApplier,
  ) {}

  /** Checks all changes before it makes the first, then makes them in order and stops at a failure. */
  async commit(caller: Caller, changes: readonly Change[], _findings?: Record<string, unknown>): Promise<void> {
    const [failure] = await this.commitEach(caller, [changes]);
    if (failure) throw failure;
  }

  /** Batches run side by side, and one that fails while it is being made does not stop the others. */
  async commitEach(caller: Caller, batches: readonly (readonly Change[])[]): Promise<(Failure | undefined)[]> {
    for (const change of batches.flat()) this.rules.check(caller, change);
    return Promise.all(batches.map((changes) => this.make(caller, changes).then(() => undefined, asFailure)));
  }

  private async make(caller: Caller, changes: readonly Change[]): Promise<void> {
    for (const [index, change] of changes.entries()) {
      try {
        await this.applier.apply(change, caller.user);
      } catch (error) {
        if (changes.length === 1) throw error;
        const failure = asFailure(error);
        const progress = `The ${index} changes before it were made, the ${changes.length - index - 1} after it were not tried.`;
        throw failure.with(
          { made: changes.slice(0, index).map(subjectOf) },
          `${subjectOf(change)}: ${failure.message} ${progress}`,
        );
      }
    }
  }
}
