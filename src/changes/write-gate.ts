import { Injectable } from '@nestjs/common';
import { Access } from '../access/access.js';
import type { Action } from '../access/action.js';
import type { Caller } from '../access/caller.js';
import { Policy } from '../access/policy.js';
import { Catalog } from '../catalog/catalog.js';
import { asFailure, Failure } from '../common/failure.js';
import { OwnInstance } from '../iobroker/own-instance.js';
import type { ActionOutcome, ChangeSummary } from '../journal/action-record.js';
import { Approvals, type GuardedChange } from '../journal/approvals.js';
import { Journal } from '../journal/journal.js';
import { ChangeApplier } from './change-applier.js';
import { type Change, subjectOf } from './change.js';
import { Guard } from './guard.js';
import { StepCapture } from './undo/step-capture.js';
import type { Step } from './undo/step.js';
import { summarize } from './undo/summary.js';
import { WriteRules } from './write-rules.js';

/** Ends a dry run at the gate, so that no tool can go on as if it had changed something. */
export class DryRun extends Error {
  constructor(readonly preview: Record<string, unknown>) {
    super('Dry run');
  }
}

export interface Committed {
  /** For each batch, why it was not made in full. */
  failures: (Failure | undefined)[];
  /** The stored values from just before, with no rights applied. */
  replaced: ReadonlyMap<string, ioBroker.State>;
}

function nothingWritten(error: unknown): never {
  const failure = asFailure(error);
  throw failure.with({}, `${failure.message} Nothing was written.`);
}

function outcomeOf(failures: (Failure | undefined)[]): ActionOutcome {
  if (failures.some((failure) => failure?.code === 'outcome_unknown')) return 'unknown';
  if (failures.every((failure) => !failure)) return 'done';
  return failures.some((failure) => !failure || (failure.details.made as string[] | undefined)?.length)
    ? 'partial'
    : 'failed';
}

/** Every change passes here, whichever tool asks: rights, policy, approval, journal, and only then ioBroker. */
@Injectable()
export class WriteGate {
  constructor(
    private readonly catalog: Catalog,
    private readonly access: Access,
    private readonly policy: Policy,
    private readonly instance: OwnInstance,
    private readonly rules: WriteRules,
    private readonly guard: Guard,
    private readonly approvals: Approvals,
    private readonly capture: StepCapture,
    private readonly journal: Journal,
    private readonly applier: ChangeApplier,
  ) {}

  /** Checks all changes before it makes the first, then makes them in order and stops at a failure. */
  async commit(caller: Caller, changes: readonly Change[], findings?: Record<string, unknown>): Promise<Committed> {
    const committed = await this.commitEach(caller, [changes], findings);
    if (committed.failures[0]) throw committed.failures[0];
    return committed;
  }

  /**
   * Batches run side by side, and one that fails while it is being made does not stop the others.
   * A dry run shows `findings` beside the changes.
   */
  async commitEach(
    caller: Caller,
    batches: readonly (readonly Change[])[],
    findings?: Record<string, unknown>,
  ): Promise<Committed> {
    const { action } = caller;
    if (!action || action.isRecorded) throw new Error('A change needs an action, and an action commits once.');
    const changes = batches.flat();
    if (changes.length === 0) return { failures: [], replaced: new Map() };
    // The owner who has stopped an assistant must still be able to cancel its timers.
    if (!(caller.isOwner && changes.every((change) => change.kind === 'timer' && !change.after))) this.checkSwitch();
    this.rules.checkAll(caller, changes);
    const guarded = (await this.guard.changesIn(changes)).filter(({ key }) => !action.approved?.includes(key));
    if (guarded.length > 0 && action.approved)
      throw new Failure('forbidden', 'It would now switch something guarded that was not approved.', '');
    const { steps, stored } = await this.capture.stepsFor(changes).catch(nothingWritten);
    const summaries = steps.map((step) => summarize(step, this.catalog.get(step.id)));
    if (action.dryRun)
      throw new DryRun({ dry_run: true, ...findings, ...this.preview(caller, steps, summaries, guarded) });

    const approvedBy = guarded.length > 0 ? await this.approvals.redeem(caller, action.tool, guarded) : undefined;
    const undoData = steps.some(({ kind }) => kind !== 'event') ? steps : undefined;
    await this.journal.begin(caller, action, { changes: summaries, undoData, approvedBy }).catch(nothingWritten);
    const failures = await Promise.all(
      batches.map((batch) => this.make(caller, batch).then(() => undefined, asFailure)),
    );
    await this.finish(action, failures, batches);
    return { failures, replaced: stored };
  }

  private checkSwitch(): void {
    if (!this.instance.switches.value.readOnly) return;
    throw new Failure(
      'read_only',
      `All changes are stopped: ${this.instance.thrown('readOnly')[0]} is true.`,
      'Only the owner can switch it back. Do not retry.',
    );
  }

  private preview(
    caller: Caller,
    steps: Step[],
    summaries: ChangeSummary[],
    guarded: GuardedChange[],
  ): Record<string, unknown> {
    const changes = summaries.map((summary, index) => {
      const entry = summary.kind === 'state' ? this.catalog.get(summary.target) : undefined;
      const before = entry && !this.access.canReadState(caller, entry) ? undefined : summary.before;
      return { ...summary, before, irreversible: steps[index]?.irreversible };
    });
    const shown = changes.filter(({ target }) => !this.policy.isHidden(target));
    return {
      changes: this.policy.scrub(shown),
      needsApproval: guarded.length > 0 ? guarded.map(({ wording }) => wording.en) : undefined,
    };
  }

  private async finish(
    action: Action,
    failures: (Failure | undefined)[],
    batches: readonly (readonly Change[])[],
  ): Promise<void> {
    const tried = failures.filter((_, index) => batches[index]!.length > 0);
    await this.journal.finish(action, outcomeOf(tried), tried.find(Boolean)?.message);
  }

  private async make(caller: Caller, changes: readonly Change[]): Promise<void> {
    for (const [index, change] of changes.entries()) {
      try {
        if (index > 0) this.checkSwitch();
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
