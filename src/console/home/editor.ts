import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { acting } from '../../access/action.js';
import type { Caller } from '../../access/caller.js';
import { CONFIGURATION, Locks } from '../../changes/locks.js';
import { asFailure, type Failure } from '../../common/failure.js';
import { KeyedQueue } from '../../common/keyed-queue.js';
import { Organizer } from '../../devices/organizing/organizer.js';
import { OwnInstance } from '../../iobroker/own-instance.js';
import { type Approval, ApprovalNeeded, Approvals } from '../../journal/approvals.js';
import { type Html, html } from '../../pages/html.js';
import { type Collection, Store } from '../../store/store.js';
import { type ConsoleView, notice } from '../console-view.js';
import type { Edit } from './edit.js';
import { questionRoute, withQuery } from './routes.js';

/** An edit that waits for approval. It is kept, so that its page can be reloaded and returned to. */
export interface Question extends Edit {
  user: string;
  approval: Pick<Approval, 'id' | 'changes'>;
  /** The page with the form. */
  back: string;
  /** Where its answer led. */
  answered?: string;
}

const QUESTIONS: Collection<Question> = { name: 'console-questions' };

/** Takes the owner's edits through the write gate. Each method answers with the route to go on to. */
@Injectable()
export class Editor {
  /** So that the second click of a double click finds the work done. */
  private readonly queue = new KeyedQueue();

  constructor(
    private readonly organizer: Organizer,
    private readonly approvals: Approvals,
    private readonly store: Store,
    private readonly locks: Locks,
    private readonly instance: OwnInstance,
  ) {}

  /** `read` gives nothing for a form that was sent untouched. */
  save(owner: Caller, back: string, read: () => Promise<Edit | undefined>): Promise<string | Failure> {
    const work = async (): Promise<string> => {
      const edit = await read();
      if (!edit?.summary.length) return withQuery(back, { saved: edit ? 'yes' : 'nothing' });
      return this.apply(owner, back, edit).catch((error: unknown) => {
        // That was the answer to an earlier try, and is now used up.
        if (asFailure(error).code === 'declined') return this.apply(owner, back, edit);
        throw error;
      });
    };
    return this.queue.run(owner.user, work).catch(asFailure);
  }

  async question({ user }: Caller, id: string): Promise<Question | undefined> {
    const question = await this.store.get(QUESTIONS, id);
    return question?.user === user ? question : undefined;
  }

  answer(owner: Caller, id: string, isApproved: boolean): Promise<string | Failure> {
    const work = async (): Promise<string> => {
      const question = await this.question(owner, id);
      if (!question || question.answered) return question?.answered ?? questionRoute(id);
      const { approval, back } = question;
      await this.approvals.answer(approval.id, isApproved, owner.user);
      const answered = isApproved ? await this.apply(owner, back, question) : withQuery(back, { saved: 'nothing' });
      await this.store.update(QUESTIONS, id, (kept) => ({ ...kept, answered }));
      return answered;
    };
    return this.queue.run(owner.user, work).catch(asFailure);
  }

  /** How the last edit went, and what would stop the next. */
  notices(view: ConsoleView, failure?: Failure): Html {
    const { say } = view;
    const obstacle = this.obstacle(view);
    if (failure) return notice(`${say('home.notSaved')} ${obstacle ?? failure.message}`, 'bad');
    const { saved } = view.request.query;
    const undo = html`${say('home.savedWithUndo')}
      <a href="${view.path('/console/activity')}">${say('home.activity')}</a>.`;
    return html`${saved === 'yes' && notice(undo, 'good')}
    ${saved === 'nothing' && notice(say('home.nothingWasChanged'), 'plain')} ${obstacle && notice(obstacle, 'warn')}`;
  }

  private obstacle({ say }: ConsoleView): string | undefined {
    if (!this.instance.switches.value.readOnly) return undefined;
    return say('home.allChangesStopped');
  }

  private async apply(owner: Caller, back: string, { request, summary }: Edit): Promise<string> {
    try {
      const actor = acting(owner, { tool: 'organize_objects' });
      await this.locks.during(actor.action, [CONFIGURATION], () => this.organizer.organize(actor, request));
      return withQuery(back, { saved: 'yes' });
    } catch (error) {
      if (!(error instanceof ApprovalNeeded)) throw error;
      const [id, { id: approvalId, changes, expiresAt }] = [randomUUID(), error.approval];
      const question = { request, summary, back, user: owner.user, approval: { id: approvalId, changes } };
      await this.store.put(QUESTIONS, id, question, expiresAt);
      return questionRoute(id);
    }
  }
}
