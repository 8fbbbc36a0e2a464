import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { Failure } from '../../common/failure.js';
import { localTime } from '../../common/time.js';
import { type TimerRecord, TIMERS } from '../../journal/timer-record.js';
import { Store } from '../../store/store.js';
import type { TimerChange } from '../change.js';
import { type Impact, impactOf } from '../effect.js';
import type { Step, TimerStep } from '../step.js';
import { type Kind, overtaken, type Reversal, sidesOf } from './kind.js';

function reversalOf({ id, before, after }: TimerStep, present: TimerRecord | undefined): Reversal {
  const change: TimerChange = { kind: 'timer', id, before: present, after: before ?? undefined, writes: [] };
  if (!before)
    return present
      ? { changes: [change] }
      : { notUndone: 'It has fired or was deleted. What it switched is an action of its own.' };
  if (before.at <= Date.now() && !before.returns) return { notUndone: 'Its time has passed.' };
  if (before.approved.length > 0) return { notUndone: 'It switches something guarded. Set it again.' };
  const wasMoved = after !== null && !before.returns;
  if (wasMoved && !present) return { notUndone: 'It has been deleted.' };
  return { changes: !present || after ? [change] : [] };
}

/** Setting a timer has the effects of all that it is going to write. It passes the gate again when it fires. */
@Injectable()
export class TimerKind implements Kind<TimerChange, TimerStep> {
  readonly changes = ['timer' as const];
  readonly steps = ['timer' as const];

  constructor(private readonly store: Store) {}

  subjectOf({ id }: TimerChange): string {
    return id;
  }

  impactsOf({ after, writes, when }: TimerChange): Impact[] {
    return [{ effects: [{ kind: 'timer', isCancelled: !after }] }, ...writes.map((write) => impactOf(write, when))];
  }

  capture(changes: TimerChange[]): Promise<Step[][]> {
    return Promise.all(
      changes.map(async ({ id, before, after }): Promise<Step[]> => {
        const present = before && (await this.store.get(TIMERS, id));
        if (before && !present) throw new Failure('not_found', `The timer ${id} has just fired.`, 'See list_actions.');
        if (!isDeepStrictEqual(present?.request, before?.request)) throw overtaken(id);
        return [{ kind: 'timer', id, before: before ?? null, after: after ?? null }];
      }),
    );
  }

  async apply({ id, after }: TimerChange): Promise<void> {
    await (after ? this.store.put(TIMERS, id, after) : this.store.take(TIMERS, id));
  }

  reverse(steps: TimerStep[]): Promise<Reversal[]> {
    return Promise.all(steps.map(async (step) => reversalOf(step, await this.store.get(TIMERS, step.id))));
  }

  describe(step: TimerStep): [unknown, unknown] {
    return sidesOf(step, ({ label, at }) => `${label} at ${localTime(at)}`);
  }
}
