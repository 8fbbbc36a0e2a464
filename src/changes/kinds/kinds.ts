import type { Change } from '../change.js';
import type { Step } from '../step.js';
import { FileKind } from './file.kind.js';
import { JobKind } from './job.kind.js';
import type { Kind, Readout, Reversal } from './kind.js';
import { LogKind } from './log.kind.js';
import { MessageKind } from './message.kind.js';
import { ObjectKind } from './object.kind.js';
import { RunKind } from './run.kind.js';
import { StateKind } from './state.kind.js';
import { TimerKind } from './timer.kind.js';

export const KINDS = [StateKind, ObjectKind, FileKind, TimerKind, LogKind, MessageKind, RunKind, JobKind];

/** Hands each change and step to its kind. */
export class Kinds {
  constructor(private readonly all: Kind[]) {}

  ofChange({ kind }: Change): Kind {
    return this.all.find(({ changes }) => changes.includes(kind))!;
  }

  ofStep({ kind }: Step): Kind {
    return this.all.find(({ steps }) => steps.includes(kind))!;
  }

  subjectOf(change: Change): string {
    return this.ofChange(change).subjectOf(change);
  }

  /** Of several changes to one thing, what counts is how the first found it and how the last leaves it. */
  async capture(changes: Change[], readout: Readout): Promise<Step[]> {
    const captured = await byKind(
      changes,
      (change) => this.ofChange(change),
      (kind, own) => kind.capture(own, readout),
    );
    const bySubject = Map.groupBy(
      captured.flat(),
      (step) =>
        `${step.kind} ${step.id} ${step.kind === 'membership' ? step.before?.member : step.kind === 'event' ? step.after : ''}`,
    );
    return [...bySubject.values()].map((steps) => ({ ...steps[0], after: steps.at(-1)!.after }) as Step);
  }

  /** For each step, last first. */
  async reverse(all: Step[]): Promise<[Step, Reversal][]> {
    const steps = all.toReversed();
    const reversible = steps.filter(({ irreversible }) => !irreversible);
    const reversals = await byKind(
      reversible,
      (step) => this.ofStep(step),
      (kind, own) => kind.reverse(own, all),
    );
    const byStep = new Map(reversible.map((step, index) => [step, reversals[index]!]));
    return steps.map((step) => [step, byStep.get(step) ?? { notUndone: step.irreversible }]);
  }
}

/** Each kind works on its items in one go, and the results come back in the items' order. */
async function byKind<Item, Result>(
  items: Item[],
  kindOf: (item: Item) => Kind,
  work: (kind: Kind, own: Item[]) => Promise<Result[]>,
): Promise<Result[]> {
  const results = new Map<Item, Result>();
  for (const [kind, own] of Map.groupBy(items, kindOf))
    for (const [index, result] of (await work(kind, own)).entries()) results.set(own[index]!, result);
  return items.map((item) => results.get(item)!);
}
