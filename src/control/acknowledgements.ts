import { Injectable } from '@nestjs/common';
import { Subscription } from 'rxjs';
import type { Caller } from '../access/caller.js';
import type { Entry } from '../catalog/entry.js';
import { withDeadline } from '../common/deadline.js';
import { attempt, Failure } from '../common/failure.js';
import { LIMITS } from '../common/limits.js';
import { StateFeed } from '../iobroker/state-feed.js';
import { StateValues } from '../states/state-values.js';
import type { Expectation } from './expectation.js';

export interface Answer {
  confirmed: boolean;
  /** What the device reported instead. */
  reported?: ioBroker.StateValue;
}

@Injectable()
export class Acknowledgements {
  constructor(
    private readonly feed: StateFeed,
    private readonly values: StateValues,
  ) {}

  /**
   * Listens, runs `send`, and then waits for all devices at once. `send` resolves to the expectations that are no
   * longer worth waiting for, because their command failed.
   */
  async collect(
    caller: Caller,
    expectations: Expectation[],
    send: () => Promise<Expectation[]>,
  ): Promise<Map<Expectation, Answer>> {
    const answers = new Map<Expectation, Answer>(
      expectations.map((expectation) => [expectation, { confirmed: expectation.isDoneWhenStored ?? false }]),
    );
    const awaited = new Set(expectations.filter(({ witnesses }) => witnesses.length > 0));
    const { promise: allIn, resolve } = Promise.withResolvers<void>();
    const settle = (expectation: Expectation): void => {
      awaited.delete(expectation);
      if (awaited.size === 0) resolve();
    };
    const listening = new Subscription();
    try {
      for (const expectation of expectations) {
        for (const witness of expectation.witnesses) {
          const hear = (reported: ioBroker.StateValue): void => {
            if (answers.get(expectation)?.confirmed) return;
            const confirmed = witness.confirms(reported);
            answers.set(
              expectation,
              confirmed ? { confirmed } : { confirmed, reported: witness.inTermsOfWrite?.(reported) ?? reported },
            );
            if (confirmed) settle(expectation);
          };
          listening.add(this.listen(caller, witness.entry, hear));
        }
      }
      await this.feed.flowing();
      for (const failed of await send()) settle(failed);
      if (awaited.size > 0)
        await withDeadline(allIn, LIMITS.acknowledgementMs, () => new Error('late')).catch(() => {});
      return answers;
    } finally {
      listening.unsubscribe();
    }
  }

  private listen(
    caller: Caller,
    witness: Entry,
    hear: (reported: ioBroker.StateValue) => void,
  ): Subscription | undefined {
    const source = attempt(() => this.values.sourceOf(caller, witness));
    if (source instanceof Failure) return undefined;
    return this.feed.of(source.id).subscribe(({ state }) => {
      if (!state?.ack || state.q || state.from?.startsWith('system.adapter.mcp.')) return;
      const seen = attempt(() => this.values.seenThrough(witness, source, state));
      if (seen && !(seen instanceof Failure)) hear(seen.val);
    });
  }
}

/** The answer for a write, which may stand for several. */
export function answerTo(expectations: Expectation[], answers: ReadonlyMap<Expectation, Answer>): Answer {
  return (
    expectations.map((expectation) => answers.get(expectation)!).find(({ confirmed }) => !confirmed) ?? {
      confirmed: true,
    }
  );
}
