import { Injectable } from '@nestjs/common';
import { acting } from '../../access/action.js';
import type { Caller } from '../../access/caller.js';
import { Undoer } from '../../changes/undoer.js';
import { asFailure, Failure } from '../../common/failure.js';
import { type JsonRecord, textsOf } from '../../common/json.js';
import { type Language, sayIn } from '../../i18n/wording.js';
import { ApprovalNeeded, Approvals } from '../../journal/approvals.js';
import { Journal } from '../../journal/journal.js';
import type { Outcome } from '../../pages/kit/outcome.js';
import type { Offer } from '../console-view.js';
import { ActionWordings } from './action-words.js';
import { ACTIVITY } from './journal-card.js';

/** The owner's undo. A later change, or a lock that would move, takes a second click. */
@Injectable()
export class UndoForm {
  constructor(
    private readonly undoer: Undoer,
    private readonly journal: Journal,
    private readonly approvals: Approvals,
    private readonly wordings: ActionWordings,
  ) {}

  async carryOut(owner: Caller, id: string, form: JsonRecord, language: Language): Promise<Outcome> {
    const say = sayIn(language);
    if ((await this.journal.get(id))?.undoneBy) return { tone: 'plain', text: say('activity.undoneAlready') };
    if (typeof form.approval === 'string') await this.approvals.answer(form.approval, true, owner.user);
    const force = form.force === 'true';
    const actor = acting(owner, { tool: 'undo' });
    const result = await this.undoer.undo(actor, id, force).catch(asFailure);
    const namesOf = async (ids: string[]): Promise<string> => (await this.wordings.in(language)).namesOf(ids);
    const ask = (text: string, label: string, fields: Offer['fields']): Outcome => {
      const offer: Offer = { route: `${ACTIVITY}/actions/${encodeURIComponent(id)}/undo`, label, fields };
      return { tone: 'warn', text, details: { offer } };
    };
    if (result instanceof ApprovalNeeded) {
      const what = result.approval.changes.map((line) => say(line)).join('; ');
      const fields = { approval: result.approval.id, force: String(force) };
      return ask(`${say('activity.thisIsGuarded')}: ${what}`, say('activity.approveAndUndo'), fields);
    }
    if (result instanceof Failure) {
      if (!result.details.conflicts) throw result;
      const changed = await namesOf(textsOf(result.details.conflicts));
      return ask(say('activity.changedAgainSinceThen', { changed }), say('activity.undoAnyway'), { force: 'true' });
    }
    const { outcome = 'done' } = (await this.journal.get(actor.action.id)) ?? {};
    if (outcome !== 'done')
      return { tone: 'warn', text: say('activity.undoEndedAs', { outcome: say(`outcome.${outcome}`) }) };
    if (!result.notUndone) return { tone: 'good', text: say('activity.undoSent') };
    return {
      tone: 'warn',
      text: say('activity.undoneOnlyPart', { names: await namesOf(result.notUndone.map(({ target }) => target)) }),
      details: { reason: result.notUndone.map(({ target, reason }) => `${target}: ${reason}`).join(' ') },
    };
  }
}
