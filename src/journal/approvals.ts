import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Action } from '../access/action.js';
import { type Caller, isSameClient, type Origin } from '../access/caller.js';
import { Failure } from '../common/failure.js';
import { hashOf } from '../common/hash.js';
import { LIMITS } from '../common/limits.js';
import type { Wording } from '../i18n/wording.js';
import { type Collection, Store } from '../store/store.js';
import type { ChangeSummary } from './action-record.js';
import { Journal } from './journal.js';

/** One change that needs a person's approval. */
export interface GuardedChange {
  /** Says exactly what would be changed, and to what. */
  key: string;
  /** For a timer, when. */
  when?: string;
  wording: Wording;
}

export interface Approval {
  id: string;
  /** New each time that the question is put, so that an answer cannot be replayed. The model never sees it. */
  ticket: string;
  user: string;
  client: string;
  origin?: Origin;
  at: number;
  /** A hash of the credential, the tool and the changes. */
  subject: string;
  /** The journal's record of the question. */
  actionId: string;
  tool: string;
  changes: Wording[];
  /** An answer moves it, so that there is as much time to use an approval as there was to give it. */
  expiresAt: number;
  answer?: { approved: boolean; by: string };
}

const APPROVALS: Collection<Approval> = { name: 'approvals' };

const isCurrent = ({ expiresAt }: Approval): boolean => expiresAt > Date.now();

export class ApprovalNeeded extends Failure {
  constructor(readonly approval: Approval) {
    super(
      'approval_required',
      `A person must approve this first: ${approval.changes
        .slice(0, 10)
        .map(({ en }) => en)
        .join('; ')}. Nothing was changed.`,
      'Give the person question and approvalUrl, which you cannot use yourself. When they have approved, repeat this call unchanged.',
    );
  }
}

/** An approval belongs to one client and one exact set of changes, and is used once. */
@Injectable()
export class Approvals {
  constructor(
    private readonly store: Store,
    private readonly journal: Journal,
  ) {}

  /** Uses up the answer to these changes and says who approved; without one, asks for it. */
  async redeem(caller: Caller, action: Action, changes: GuardedChange[], summaries: ChangeSummary[]): Promise<string> {
    const { user, client, credential, origin } = caller;
    const { tool } = action;
    const subject = hashOf(JSON.stringify([credential, tool, changes.map(({ key, when }) => [key, when])]));
    // Some clients open a session for each call, and could otherwise never use an approval.
    const present = (await this.all()).find(
      (approval) => approval.subject === subject && isSameClient(caller, approval) !== 'no',
    );
    const answer = present?.answer && (await this.store.take(APPROVALS, present.id))?.answer;
    if (answer?.approved) return answer.by;
    if (answer)
      throw new Failure(
        'declined',
        'The person declined it. Nothing was changed.',
        'Do not try again unless they ask for it.',
      );
    if (present && !present.answer) throw new ApprovalNeeded(present);
    const approval = {
      id: randomUUID(),
      ticket: randomUUID(),
      user,
      client,
      origin,
      at: Date.now(),
      subject,
      actionId: action.id,
      tool,
      changes: changes.map(({ wording }) => wording),
      expiresAt: Date.now() + LIMITS.approvalMs,
    };
    await this.store.put(APPROVALS, approval.id, approval, approval.expiresAt + LIMITS.approvalMs);
    await this.journal.note(caller, action, { outcome: 'waiting', changes: summaries });
    throw new ApprovalNeeded(approval);
  }

  async get(id: string): Promise<Approval | undefined> {
    const approval = await this.store.get(APPROVALS, id);
    return approval && isCurrent(approval) ? approval : undefined;
  }

  /** Only the first answer counts. False if there is nothing left to answer. */
  async answer(id: string, approved: boolean, by: string): Promise<boolean> {
    const answered = await this.store.update(APPROVALS, id, (approval) =>
      approval.answer || !isCurrent(approval)
        ? undefined
        : { ...approval, answer: { approved, by }, expiresAt: Date.now() + LIMITS.approvalMs },
    );
    const verdict = approved
      ? ({ outcome: 'approved', approvedBy: by } as const)
      : ({ outcome: 'declined', declinedBy: by } as const);
    if (answered?.actionId) await this.journal.amend(answered.actionId, () => verdict);
    return answered !== undefined;
  }

  /** Turns a yes into a no. False if it has been used or has expired. */
  async withdraw(id: string, by: string): Promise<boolean> {
    const withdrawn = await this.store.update(APPROVALS, id, (approval) => ({
      ...approval,
      answer: { approved: false, by },
    }));
    if (withdrawn?.actionId)
      await this.journal.amend(withdrawn.actionId, () => ({ outcome: 'declined', declinedBy: by }));
    return withdrawn !== undefined;
  }

  /** Those that wait for an answer, and those that are approved and not yet used. */
  async open(): Promise<Approval[]> {
    return (await this.all()).filter(({ answer }) => answer?.approved !== false).sort((a, b) => a.at - b.at);
  }

  private async all(): Promise<Approval[]> {
    return (await this.store.list(APPROVALS)).map(([, approval]) => approval).filter(isCurrent);
  }
}
