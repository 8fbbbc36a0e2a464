import { Injectable } from '@nestjs/common';
import type { Action } from '../access/action.js';
import type { Caller } from '../access/caller.js';
import type { Entry } from '../catalog/entry.js';
import { asFailure, Failure, nothingWritten } from '../common/failure.js';
import type { JsonRecord } from '../common/json.js';
import { type ActionOutcome, type ChangeSummary, outcomeOfMade } from '../journal/action-record.js';
import { Approvals, type GuardedChange } from '../journal/approvals.js';
import { Journal } from '../journal/journal.js';
import { Settings } from '../settings/settings.js';
import type { Change, StateChange } from './change.js';
import { type Effect, impactOf } from './effect.js';
import { type Forecast, Foresight } from './foresight.js';
import { Guard } from './guard.js';
import { questionsOnHost } from './host-questions.js';
import { Judge } from './judge.js';
import type { Readout } from './kinds/kind.js';
import { Kinds } from './kinds/kinds.js';
import { KnownDevices } from './known-devices.js';
import { CONFIGURATION, Locks } from './locks.js';
import { Summaries } from './summaries.js';
import { TelegramChats } from './telegram-chats.js';

const TOO_LARGE = 'What it replaces is too large to keep.';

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

export interface CommitOptions {
  /** A dry run shows these beside the changes. */
  findings?: JsonRecord;
  /** For a change that deletes or overwrites: whether it may do so where undo could not bring that back. */
  mayLose?: boolean;
}

function outcomeOf(failures: (Failure | undefined)[], summaries: ChangeSummary[]): ActionOutcome {
  if (failures.some((failure) => failure?.code === 'outcome_unknown')) return 'unknown';
  if (failures.every((failure) => !failure)) return outcomeOfMade(summaries);
  return failures.some((failure) => !failure || (failure.details.made as string[] | undefined)?.length)
    ? 'partial'
    : 'failed';
}

/** Every change passes here, whichever tool asks: locks, effects, rights, approval, journal, and only then ioBroker. */
@Injectable()
export class WriteGate {
  constructor(
    private readonly kinds: Kinds,
    private readonly locks: Locks,
    private readonly foresight: Foresight,
    private readonly judge: Judge,
    private readonly chats: TelegramChats,
    private readonly approvals: Approvals,
    private readonly journal: Journal,
    private readonly summaries: Summaries,
    private readonly settings: Settings,
    private readonly devices: KnownDevices,
  ) {}

  /** Checks all changes before it makes the first, then makes them in order and stops at a failure. */
  async commit(caller: Caller, changes: readonly Change[], options?: CommitOptions): Promise<Committed> {
    const committed = await this.commitEach(caller, [changes], options);
    if (committed.failures[0]) throw committed.failures[0];
    return committed;
  }

  /** Batches run side by side, and one that fails while it is being made does not stop the others. */
  async commitEach(
    caller: Caller,
    batches: readonly (readonly Change[])[],
    options: CommitOptions = {},
  ): Promise<Committed> {
    const { action } = caller;
    if (!action || action.isRecorded) throw new Error('A change needs an action, and an action commits once.');
    const ids = batches
      .flat()
      .flatMap((change) => [
        this.kinds.subjectOf(change),
        ...(this.kinds.ofChange(change).configures ? [CONFIGURATION] : []),
      ]);
    try {
      if (ids.length === 0) return { failures: [], replaced: new Map() };
      return await this.locks.during(action, ids, () => this.pass(caller, action, batches, options));
    } finally {
      // A tool may go on to wait for an instance or a script, and others need not wait with it.
      await this.locks.release(action, [CONFIGURATION]);
    }
  }

  /** Lets a planner name the one command, or the one device of a group, that the gate would refuse. */
  checkCommand(caller: Caller, command: StateChange): void {
    this.judge.checkRights(caller, this.foresight.reach.of(impactOf(command).effects));
  }

  /** What a person would have to approve for these commands. */
  async questionsOn(commands: StateChange[]): Promise<GuardedChange[]> {
    return this.questionsIn(await this.foresight.of(commands.map((command) => impactOf(command))));
  }

  async guards(state: Entry): Promise<boolean> {
    return this.settings.guarding && (await this.foresight.protection()).isGuarded(state);
  }

  private questionsIn({ impacts, protection }: Forecast): GuardedChange[] {
    const guarded = this.settings.guarding ? new Guard(protection, this.devices).questionsOn(impacts) : [];
    return this.settings.allowUpkeep ? [...guarded, ...questionsOnHost(impacts)] : guarded;
  }

  private async pass(
    caller: Caller,
    action: Action,
    batches: readonly (readonly Change[])[],
    { findings, mayLose }: CommitOptions,
  ): Promise<Committed> {
    const changes = batches.flat();
    const forecast = await this.foresight.of(
      changes.flatMap((change) => this.kinds.ofChange(change).impactsOf(change)),
    );
    const effects = forecast.impacts.flatMap((impact) => impact.effects);
    this.judge.checkStopSwitch(caller, effects);
    this.judge.checkRights(caller, effects);
    this.judge.checkGrants(caller, effects);
    await this.chats.check(effects);
    const questions = this.questionsIn(forecast).filter(({ key }) => !action.approved?.includes(key));
    if (questions.length > 0 && action.approved)
      throw new Failure('forbidden', 'It would now switch something guarded that was not approved.', '');

    const readout: Readout = { stored: new Map(), offline: new Set() };
    const captured = await this.kinds.capture(changes, readout).catch(nothingWritten);
    const isKept = this.journal.canKeep(captured);
    const steps = isKept ? captured : captured.map((step) => ({ ...step, irreversible: TOO_LARGE }));
    const summaries = steps.map((step) => this.summaries.of(step, readout));
    const loss = mayLose === undefined ? undefined : steps.find(({ irreversible, before }) => irreversible && before);
    if (action.dryRun) {
      const needsApproval = questions.length > 0 ? questions.map(({ wording }) => wording.en) : undefined;
      const shown = this.summaries.preview(caller, steps, summaries);
      throw new DryRun({
        dry_run: true,
        ...findings,
        changes: shown,
        needsApproval,
        needsForce: loss ? true : undefined,
      });
    }
    if (loss && !mayLose)
      throw new Failure(
        'irreversible',
        `Undo could not bring ${loss.id} back. ${loss.irreversible} Nothing was changed.`,
        'Ask the person; force goes ahead all the same.',
      );

    const approvedBy =
      questions.length > 0 ? await this.approvals.redeem(caller, action, questions, summaries) : undefined;
    const undoData = isKept && steps.some(({ kind }) => kind !== 'event') ? steps : undefined;
    await this.journal.begin(caller, action, { changes: summaries, undoData, approvedBy }).catch(nothingWritten);
    action.warning =
      isKept && !loss
        ? undefined
        : `This cannot be undone${isKept ? ' in full' : ''}. ${loss?.irreversible ?? TOO_LARGE}`;
    const failures = await Promise.all(
      batches.map((batch) => this.make(caller, batch, effects).then(() => undefined, asFailure)),
    );
    const tried = failures.filter((_, index) => batches[index]!.length > 0);
    const goesOn = !tried.some(Boolean) && changes.some(({ kind }) => kind === 'job');
    await this.journal.finish(action, goesOn ? 'running' : outcomeOf(tried, summaries), tried.find(Boolean)?.message);
    return { failures, replaced: readout.stored };
  }

  private async make(caller: Caller, changes: readonly Change[], effects: Effect[]): Promise<void> {
    for (const [index, change] of changes.entries()) {
      try {
        this.judge.checkStopSwitch(caller, effects);
        await this.kinds.ofChange(change).apply(change, caller.user);
      } catch (error) {
        if (changes.length === 1) throw error;
        const failure = asFailure(error);
        const made = changes.slice(0, index).map((earlier) => this.kinds.subjectOf(earlier));
        const progress = `The ${index} changes before it were made, the ${changes.length - index - 1} after it were not tried.`;
        throw failure.with({ made }, `${this.kinds.subjectOf(change)}: ${failure.message} ${progress}`);
      }
    }
  }
}
