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
      const text = say('home.questionExpired');
      return showInHome(view, undefined, notice(text, 'plain'), 404);
    }
    const warning = say('home.concernsGuardedDevice');
    const buttons = html`<button name="answer" value="decline">${say('home.cancel')}</button>
      <button name="answer" value="approve" class="primary">${say('home.approveAndSave')}</button>`;
    const answered = html`${say('home.answered')} <a href="${view.path(question.back)}">${say('home.backForm')}</a>`;
    const content = html`${question.answered ? notice(answered, 'plain') : notice(warning, 'warn')}
      <ul class="changes">
        ${question.summary.map((line) => html`<li>${say(line)}</li>`)}
      </ul>
      ${question.approval.changes.map((line) => html`<p class="muted">${say(line)}</p>`)}
      ${!question.answered && view.form(questionRoute(id), buttons, 'actions')}`;
    const body = html`${this.editor.notices(view, failure)}${card(say('home.approveThisChange'), content)}`;
    showInHome(view, undefined, body, failure && 400);
  }
}
