import { Get, Param, Post, Res } from '@nestjs/common';
import type { Response } from 'express';
import type { Caller } from '../../access/caller.js';
import { CurrentCaller } from '../../auth/authentication.js';
import { html } from '../../pages/html.js';
import { card, notice } from '../../pages/kit/parts.js';
import { ConsoleViews } from '../console-view.js';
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
  async show(@Res() response: Response, @CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    const view = await this.views.of(response);
    const { say } = view;
    const question = await this.editor.question(caller, id);
    if (!question) return showInHome(view, undefined, notice(say('home.questionExpired'), 'plain'), 404);
    const obstacle = this.editor.obstacleTo([], say);
    const buttons = html`<button name="answer" value="decline">${say('common.cancel')}</button>
      ${!obstacle && html`<button name="answer" value="approve" class="primary">${say('home.approveAndSave')}</button>`}`;
    const answered = html`${say('home.answered')} <a href="${view.path(question.back)}">${say('home.backForm')}</a>`;
    const content = html`${question.answered ? notice(answered, 'plain') : notice(obstacle || say('home.concernsGuardedDevice'), 'warn')}
      <ul class="changes">
        ${question.summary.map((line) => html`<li>${say(line)}</li>`)}
      </ul>
      ${question.approval.changes.map((line) => html`<p class="muted">${say(line)}</p>`)}
      ${!question.answered && view.form(questionRoute(id), buttons, 'actions')}`;
    showInHome(view, undefined, card(say('home.approveThisChange'), content));
  }

  @Post(':id')
  answer(@Res() response: Response, @CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.views.answer(response, { route: questionRoute(id) }, (form, say) =>
      this.editor.answer(asOwner(caller), id, form.answer === 'approve', say),
    );
  }
}
