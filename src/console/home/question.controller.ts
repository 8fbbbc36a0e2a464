import { Body, Get, Param, Post, Res } from '@nestjs/common';
import type { Response } from 'express';
import type { Caller } from '../../access/caller.js';
import { CurrentCaller } from '../../auth/authentication.js';
import { Failure } from '../../common/failure.js';
import type { JsonRecord } from '../../common/json.js';
import { html } from '../../pages/html.js';
import { card, ConsoleViews, notice } from '../console-view.js';
import { ConsoleSection } from '../owner-only.js';
import { Editor } from './editor.js';
import { asOwner, questionRoute, showInHome } from './routes.js';

/** Where the owner approves an edit of their own that concerns a guarded device. */
@ConsoleSection('/home/questions')
export class QuestionController {
  constructor(
    private readonly views: ConsoleViews,
    private readonly editor: Editor,
  ) {}

  @Get(':id')
  show(@Res() response: Response, @CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.render(response, caller, id);
  }

  @Post(':id')
  async answer(
    @Res() response: Response,
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() form: JsonRecord,
  ): Promise<void> {
    const next = await this.editor.answer(asOwner(caller), id, form.answer === 'approve');
    return next instanceof Failure ? this.render(response, caller, id, next) : this.views.of(response).goTo(next);
  }

  private async render(response: Response, caller: Caller, id: string, failure?: Failure): Promise<void> {
    const view = this.views.of(response);
    const { say } = view;
    const question = await this.editor.question(caller, id);
    if (!question) {
      const text = say(
        'This question has expired. If it was not answered, make the change again.',
        'Diese Rückfrage ist abgelaufen. Falls sie nicht beantwortet wurde, die Änderung noch einmal vornehmen.',
      );
      return showInHome(view, undefined, notice(text, 'plain'), 404);
    }
    const warning = say(
      'This concerns a guarded device. With a wrong type, name or direction, an assistant could open it without asking.',
      'Das betrifft ein geschütztes Gerät. Mit falschem Typ, Namen oder falscher Richtung könnte ein Assistent es ohne Rückfrage öffnen.',
    );
    const buttons = html`<button name="answer" value="decline">${say('Cancel', 'Abbrechen')}</button>
      <button name="answer" value="approve" class="primary">
        ${say('Approve and save', 'Freigeben und speichern')}
      </button>`;
    const answered = html`${say('This has been answered.', 'Das ist schon beantwortet.')}
      <a href="${view.path(question.back)}">${say('Back to the form', 'Zurück zum Formular')}</a>`;
    const content = html`${question.answered ? notice(answered, 'plain') : notice(warning, 'warn')}
      <ul class="changes">
        ${question.summary.map(({ en, de }) => html`<li>${say(en, de)}</li>`)}
      </ul>
      ${question.approval.changes.map(({ en, de }) => html`<p class="muted">${say(en, de)}</p>`)}
      ${!question.answered && view.form(questionRoute(id), buttons, 'actions')}`;
    const body = html`${this.editor.notices(view, failure)}${card(say('Approve this change?', 'Diese Änderung freigeben?'), content)}`;
    showInHome(view, undefined, body, failure && 400);
  }
}
