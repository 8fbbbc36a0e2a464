import { Injectable } from '@nestjs/common';
import { Catalog } from '../../catalog/catalog.js';
import { Failure } from '../../common/failure.js';
import { textOf } from '../../common/json.js';
import { DatabaseWriter } from '../../iobroker/database-writer.js';
import { deliveriesIn, writesIn } from '../../references/rule-references.js';
import type { RunHandover } from '../change.js';
import type { Effect, Impact } from '../effect.js';
import type { EventStep, Step } from '../step.js';
import type { Kind, Reversal } from './kind.js';

const ANSWER_MS = 5000;

/** Hands a run that was begun here to the rule's script, which does the rest of it and notes it among its runs. */
@Injectable()
export class RunKind implements Kind<RunHandover, EventStep> {
  readonly changes = ['run' as const];
  readonly steps = [];

  constructor(
    private readonly catalog: Catalog,
    private readonly writer: DatabaseWriter,
  ) {}

  subjectOf({ script }: RunHandover): string {
    return script.id;
  }

  impactsOf({ script, rest }: RunHandover): Impact[] {
    const writes = writesIn(rest).flatMap(({ write, value, ack }): Effect[] => {
      const state = this.catalog.get(write);
      return state ? [{ kind: 'write', state, value, isReport: ack, degree: 'made', through: script }] : [];
    });
    const messages = deliveriesIn(rest).map((to): Effect => ({ kind: 'message', to }));
    const effects: Effect[] = [{ kind: 'timer', isCancelled: false }, ...writes, ...messages];
    return [{ effects, cause: { id: script.id, saved: rest, isRun: true } }];
  }

  async capture(changes: RunHandover[]): Promise<Step[][]> {
    return changes.map(({ script, rest }) => {
      const irreversible = rest.length > 0 ? 'What the rule does after its wait still happens.' : undefined;
      return [{ kind: 'event', id: script.id, before: null, after: true, irreversible }];
    });
  }

  async apply({ script, handover, rest }: RunHandover): Promise<void> {
    const instance = textOf(script.extra.engine).replace('system.adapter.', '');
    const payload = { script: script.id, message: 'adopt', data: handover };
    const isTaken = await this.writer.sendTo(instance, 'toScript', payload, ANSWER_MS);
    if (isTaken !== true && rest.length > 0)
      throw new Failure(
        'unavailable',
        `${script.id} did not take over what follows the wait, so nothing was switched.`,
        'See whether it runs, with list_automations.',
      );
  }

  async reverse(): Promise<Reversal[]> {
    return [];
  }

  describe(): [unknown, unknown] {
    return [undefined, undefined];
  }
}
