import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { acting } from '../../access/action.js';
import type { Caller } from '../../access/caller.js';
import { Policy } from '../../access/policy.js';
import { CONFIGURATION, Locks } from '../../changes/locks.js';
import { asFailure } from '../../common/failure.js';
import { KeyedQueue } from '../../common/keyed-queue.js';
import { Organizer } from '../../devices/organizing/organizer.js';
import type { Say } from '../../i18n/wording.js';
import { OwnInstance } from '../../iobroker/own-instance.js';
import { type Approval, ApprovalNeeded, Approvals } from '../../journal/approvals.js';
import type { Outcome } from '../../pages/kit/outcome.js';
import { type Collection, Store } from '../../store/store.js';
import type { Edit } from './edit.js';
import { questionRoute } from './routes.js';

/** An edit that waits for approval. It is kept, so that its page can be reloaded and returned to. */
export interface Question extends Edit {
  user: string;
  approval: Pick<Approval, 'id' | 'changes'>;
  /** The page with the form. */
  back: string;
  /** Where its answer led, and with what. */
  answered?: string;
  outcome?: Outcome;
}

const QUESTIONS: Collection<Question> = { name: 'console-questions' };

const saved = (say: Say): Outcome => ({ tone: 'good', text: say('home.saved') });
const unchanged = (say: Say): Outcome => ({ tone: 'plain', text: say('home.nothingWasChanged') });

/** Takes the owner's edits through the write gate. */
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
    private readonly policy: Policy,
  ) {}

  /** `read` gives nothing for a form that was sent untouched. */
  save(owner: Caller, back: string, say: Say, read: () => Promise<Edit | undefined>): Promise<Outcome> {
    return this.queue.run(owner.user, async (): Promise<Outcome> => {
      const edit = await read();
      if (!edit?.summary.length) return edit ? saved(say) : unchanged(say);
      return this.apply(owner, back, edit, say).catch((error: unknown) => {
        // That was the answer to an earlier try, and is now used up.
        if (asFailure(error).code === 'declined') return this.apply(owner, back, edit, say);
        throw error;
      });
    });
  }

  async question({ user }: Caller, id: string): Promise<Question | undefined> {
    const question = await this.store.get(QUESTIONS, id);
    return question?.user === user ? question : undefined;
  }

  answer(owner: Caller, id: string, isApproved: boolean, say: Say): Promise<Outcome> {
    return this.queue.run(owner.user, async (): Promise<Outcome> => {
      const question = await this.question(owner, id);
      if (!question || question.answered) return question?.outcome ?? unchanged(say);
      const { approval, back } = question;
      await this.approvals.answer(approval.id, isApproved, owner.user);
      const outcome = { goTo: back, ...(isApproved ? await this.apply(owner, back, question, say) : unchanged(say)) };
      await this.store.update(QUESTIONS, id, (kept) => ({ ...kept, answered: outcome.goTo, outcome }));
      return outcome;
    });
  }

  /** Why these objects cannot be edited now, if they cannot. */
  obstacleTo(ids: string[], say: Say): string | false {
    if (this.instance.switches.value.readOnly) return say('home.allChangesStopped');
    return ids.some((id) => this.policy.lists('readOnly', id)) && say('home.listedReadOnly');
  }

  private async apply(owner: Caller, back: string, { request, summary }: Edit, say: Say): Promise<Outcome> {
    try {
      const actor = acting(owner, { tool: 'organize_objects' });
      await this.locks.during(actor.action, [CONFIGURATION], () => this.organizer.organize(actor, request));
      return saved(say);
    } catch (error) {
      if (!(error instanceof ApprovalNeeded)) throw error;
      const [id, { id: approvalId, changes, expiresAt }] = [randomUUID(), error.approval];
      const question = { request, summary, back, user: owner.user, approval: { id: approvalId, changes } };
      await this.store.put(QUESTIONS, id, question, expiresAt);
      return { tone: 'plain', text: say('home.notSavedYet'), goTo: questionRoute(id) };
    }
  }
}
