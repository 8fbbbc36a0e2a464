import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { type Caller, isSameClient } from '../access/caller.js';
import { asFailure, attempt, Failure } from '../common/failure.js';
import { LIMITS } from '../common/limits.js';
import { quote } from '../common/text.js';
import { ActionLog, type ActionView } from '../journal/action-log.js';
import type { ActionRecord } from '../journal/action-record.js';
import { Journal } from '../journal/journal.js';
import type { Change } from './change.js';
import { Judge } from './judge.js';
import { Kinds } from './kinds/kinds.js';
import { CONFIGURATION, Locks } from './locks.js';
import type { Step } from './step.js';
import { WriteGate } from './write-gate.js';

const RECORDS_SEARCHED = 5000;
const SHOWN = 50;
const LINES_SHOWN = 10;
/** Of a larger action, an undo is offered without a look at its steps. */
const BYTES_TRIED = 100_000;

export interface Undone {
  undone: string;
  tool: string;
  /** When the action was made, and what it had changed. */
  time: string;
  what: string[];
  restored: string[];
  notUndone?: { target: string; reason: string }[];
}

/** Further fields for the result, found before these changes are made. */
type Remarks = (changes: Change[]) => Promise<object>;

function irreversible({ id, tool }: ActionRecord, reason: string): Failure {
  return new Failure(
    'irreversible',
    `The action ${id} (${tool}) cannot be undone. ${reason}`,
    'For an earlier one, pass its action_id from list_actions.',
  );
}

function linesOf({ changes }: ActionView): string[] {
  return changes
    .slice(0, LINES_SHOWN)
    .map(({ name, target, before, after }) => `${name ?? target}: ${quote(before)} → ${quote(after)}`);
}

function unclear(view: ActionView, reason: string): Failure {
  const { id, time, tool, client, program } = view;
  const message = `The last change, ${id} (${tool} on ${view.name ?? view.target} at ${time}), ${reason}. Nothing was undone.`;
  return new Failure('ambiguous', message, `Ask the person whether that is meant, and then pass ${id} as action_id.`, {
    candidates: [{ action_id: id, time, tool, client, program, what: linesOf(view) }],
  });
}

@Injectable()
export class Undoer {
  /** A live page asks for each of its rows every two seconds. */
  private readonly reversible = new LRUCache<string, boolean>({ max: 500, ttl: 30_000 });

  constructor(
    private readonly journal: Journal,
    private readonly log: ActionLog,
    private readonly kinds: Kinds,
    private readonly locks: Locks,
    private readonly writeGate: WriteGate,
    private readonly judge: Judge,
  ) {}

  /** One at a time, so that two which name no action take back two, and two which name the same take it back once. */
  undo(caller: Caller, actionId: string | undefined, force: boolean, remarks?: Remarks): Promise<Undone> {
    return this.locks.during(caller.action!, ['undo'], async () => {
      const record = actionId ? await this.named(caller, actionId.trim()) : await this.lastOf(caller);
      const steps = await this.stepsOf(record);
      const ids = steps.flatMap((step) => [
        step.id,
        ...('back' in step ? (step.back ?? []).map(({ id }) => id) : []),
        ...(this.kinds.ofStep(step).configures ? [CONFIGURATION] : []),
      ]);
      return this.locks.during(caller.action!, ids, () => this.takeBack(caller, record, steps, force, remarks));
    });
  }

  /** Whether it is worth offering. A conflict or an approval would only be a further question. */
  async isPossible(caller: Caller, { id, undoable, undoneBy, outcome }: ActionView): Promise<boolean> {
    const isStopped = attempt(() => this.judge.checkStopSwitch(caller, [{ kind: 'log' }])) instanceof Failure;
    if (!undoable || undoneBy || outcome === 'failed' || isStopped) return false;
    const known = this.reversible.get(id);
    if (known !== undefined) return known;
    const isReversible = (await this.hasWayBack(caller, id).catch(asFailure)) === true;
    this.reversible.set(id, isReversible);
    return isReversible;
  }

  private async hasWayBack(caller: Caller, id: string): Promise<boolean> {
    const record = await this.named(caller, id);
    if (record.bytes > BYTES_TRIED || record.partlyUndoneBy) return true;
    const reversals = await this.kinds.reverse(await this.stepsOf(record));
    const changes = reversals.flatMap(([, reversal]) => reversal.changes ?? []);
    const impacts = changes.flatMap((change) => this.kinds.ofChange(change).impactsOf(change));
    this.judge.checkRights(
      caller,
      impacts.flatMap(({ effects }) => effects),
    );
    return changes.length > 0 || reversals.every(([, { notUndone }]) => !notUndone);
  }

  private async takeBack(
    caller: Caller,
    record: ActionRecord,
    steps: Step[],
    force: boolean,
    remarks?: Remarks,
  ): Promise<Undone> {
    const reversals = await this.kinds.reverse(steps);
    const changes = reversals.flatMap(([, reversal]) => reversal.changes ?? []);
    const conflicts = reversals.flatMap(([{ id }, { hasConflict }]) => (hasConflict ? id : []));
    const left = reversals.flatMap(([{ id }, { notUndone }]) => (notUndone ? { target: id, reason: notUndone } : []));
    if (changes.length === 0 && left[0] && !record.partlyUndoneBy)
      throw irreversible(record, `${left[0].target}: ${left[0].reason}`);
    if (conflicts.length > 0 && !force) {
      const message = `${conflicts[0]}${conflicts.length > 1 ? ` and ${conflicts.length - 1} more have` : ' has'} changed since the action ${record.id}. Nothing was undone.`;
      throw new Failure('conflict', message, 'Ask the person; force overwrites the later change.', {
        conflicts: conflicts.slice(0, SHOWN),
      });
    }
    const action = Object.assign(caller.action!, { undoes: record.id });
    const view = this.log.viewOf(caller, record)!;
    const told = {
      tool: record.tool,
      time: view.time,
      what: linesOf(view),
      notUndone: left.length > 0 ? left.slice(0, SHOWN) : undefined,
      ...(await remarks?.(changes)),
    };
    await this.writeGate.commit(caller, changes, { findings: { undoes: record.id, ...told } });
    if (!action.dryRun) await this.journal.markUndone(record, action);
    // What is back may open the way for an earlier action.
    this.reversible.clear();
    return {
      undone: record.id,
      ...told,
      restored: [...new Set(changes.map((change) => this.kinds.subjectOf(change)))].slice(0, SHOWN),
    };
  }

  private async stepsOf(record: ActionRecord): Promise<Step[]> {
    if (record.undoneBy) throw irreversible(record, `It has been undone already, by ${record.undoneBy}.`);
    if (record.changeCount === 0 || record.outcome === 'failed') throw irreversible(record, 'It changed nothing.');
    const steps = record.undoable ? await this.journal.undoDataOf<Step[]>(record.id) : undefined;
    if (steps) return steps;
    const isEvent = record.changes.every(({ kind }) => kind === 'event');
    throw irreversible(
      record,
      isEvent
        ? 'It left nothing that could be restored.'
        : 'What it replaced was too large to keep, or has made room for newer changes.',
    );
  }

  private async named(caller: Caller, id: string): Promise<ActionRecord> {
    const record = await this.journal.get(id);
    if (record && this.log.viewOf(caller, record)) return record;
    throw new Failure('not_found', `There is no action ${quote(id)}.`, 'Find its id with list_actions.');
  }

  /** Undoing again goes one further back. */
  private async lastOf(caller: Caller): Promise<ActionRecord> {
    let [searched, ofAnother]: [number, ActionView?] = [0];
    for await (const record of this.journal.newestFirst()) {
      const isOld = Date.now() - record.at > LIMITS.undoWithoutIdMs;
      if (++searched > RECORDS_SEARCHED || (isOld && ofAnother)) break;
      const stands =
        record.changeCount > 0 &&
        record.outcome !== 'failed' &&
        !record.undoneBy &&
        !record.undoes &&
        record.tool !== 'write_log';
      const view =
        stands && record.user === caller.user && record.client === caller.client && this.log.viewOf(caller, record);
      if (!view) continue;
      if (isSameClient(caller, record) !== 'yes') ofAnother ??= view;
      else if (isOld) throw unclear(view, `is over ${LIMITS.undoWithoutIdMs / 60_000} minutes old`);
      else return record;
    }
    throw ofAnother
      ? unclear(ofAnother, "may be another client's")
      : new Failure('not_found', 'You have no recent action to undo.', 'See list_actions.');
  }
}
