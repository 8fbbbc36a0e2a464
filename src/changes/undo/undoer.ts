import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { Failure } from '../../common/failure.js';
import { quote } from '../../common/text.js';
import { ActionLog } from '../../journal/action-log.js';
import type { ActionRecord } from '../../journal/action-record.js';
import { Journal } from '../../journal/journal.js';
import { subjectOf } from '../change.js';
import { WriteGate } from '../write-gate.js';
import { Reversal, type ReversalPlan } from './reversal.js';
import type { Step } from './step.js';

const RECORDS_SEARCHED = 5000;
const SHOWN = 50;

export interface Undone {
  undone: string;
  tool: string;
  restored: string[];
  notUndone?: ReversalPlan['notUndone'];
}

function irreversible({ id, tool }: ActionRecord, reason: string): Failure {
  return new Failure(
    'irreversible',
    `The action ${id} (${tool}) cannot be undone. ${reason}`,
    'For an earlier one, pass its action_id from list_actions.',
  );
}

@Injectable()
export class Undoer {
  constructor(
    private readonly journal: Journal,
    private readonly log: ActionLog,
    private readonly reversal: Reversal,
    private readonly writeGate: WriteGate,
  ) {}

  async undo(caller: Caller, actionId: string | undefined, force: boolean): Promise<Undone> {
    const record = actionId ? await this.named(caller, actionId.trim()) : await this.lastOf(caller);
    const { changes, conflicts, notUndone } = await this.reversal.plan(await this.stepsOf(record));
    if (changes.length === 0 && notUndone[0])
      throw irreversible(record, `${notUndone[0].target}: ${notUndone[0].reason}`);
    const action = Object.assign(caller.action!, { undoes: record.id });
    const result = {
      undone: record.id,
      tool: record.tool,
      restored: [...new Set(changes.map(subjectOf))].slice(0, SHOWN),
      notUndone: notUndone.length > 0 ? notUndone.slice(0, SHOWN) : undefined,
    };
    if (conflicts.length > 0 && !force) {
      const message = `${conflicts[0]}${conflicts.length > 1 ? ` and ${conflicts.length - 1} more have` : ' has'} changed since the action ${record.id}. Nothing was undone.`;
      throw new Failure('conflict', message, 'Ask the person; force overwrites the later change.', {
        conflicts: conflicts.slice(0, SHOWN),
      });
    }
    if (!action.dryRun && !(await this.journal.markUndone(record.id, action.id)))
      throw irreversible(record, 'It has been undone already.');
    try {
      await this.writeGate.commit(caller, changes, { undoes: record.id, notUndone: result.notUndone });
    } catch (error) {
      if (!action.dryRun) await this.journal.unmarkUndone(record.id).catch(() => {});
      throw error;
    }
    if (record.undoes) await this.journal.unmarkUndone(record.undoes).catch(() => {});
    return result;
  }

  private async stepsOf(record: ActionRecord): Promise<Step[]> {
    if (record.undoneBy) throw irreversible(record, `It has been undone already, by ${record.undoneBy}.`);
    if (record.changeCount === 0 || record.outcome === 'failed') throw irreversible(record, 'It changed nothing.');
    const steps = record.undoable ? await this.journal.undoDataOf<Step[]>(record.id) : undefined;
    if (steps) return steps;
    const isEvent = record.changes.every(({ kind }) => kind === 'event');
    throw irreversible(
      record,
      isEvent ? 'It left nothing that could be restored.' : 'What it replaced was too large to keep.',
    );
  }

  private async named(caller: Caller, id: string): Promise<ActionRecord> {
    const record = await this.journal.get(id);
    if (record && this.log.viewOf(caller, record)) return record;
    throw new Failure('not_found', `There is no action ${quote(id)}.`, 'Find its id with list_actions.');
  }

  /** Undoing again goes one further back. */
  private async lastOf(caller: Caller): Promise<ActionRecord> {
    let searched = 0;
    for await (const record of this.journal.newestFirst()) {
      const isOwn = record.user === caller.user && record.client === caller.client;
      const stands =
        record.changeCount > 0 &&
        record.outcome !== 'failed' &&
        !record.undoneBy &&
        !record.undoes &&
        record.tool !== 'write_log';
      if (isOwn && stands && this.log.viewOf(caller, record)) return record;
      if (++searched > RECORDS_SEARCHED) break;
    }
    throw new Failure('not_found', 'You have no recent action to undo.', 'See list_actions.');
  }
}
