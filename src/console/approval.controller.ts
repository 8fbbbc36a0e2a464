import { Controller, Get, Param, Post, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { Response } from 'express';
import { Access } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { Authentication, CurrentCaller } from '../auth/authentication.js';
import { LIMITS } from '../common/limits.js';
import { spanIn } from '../i18n/formats.js';
import { OwnInstance } from '../iobroker/own-instance.js';
import { type Approval, Approvals } from '../journal/approvals.js';
import { type Html, html } from '../pages/html.js';
import { facts, notice } from '../pages/kit/parts.js';
import { Pages } from '../pages/pages.js';
import { type ConsoleView, ConsoleViews } from './console-view.js';
import { bareUser, clientInWords } from './people.js';

const routeOf = (id: string): string => `/approvals/${encodeURIComponent(id)}`;

function standingOf(view: ConsoleView, { id, answer, expiresAt }: Approval, isStopped: boolean): Html {
  const { say } = view;
  const stop = isStopped && notice(say('approval.changesStopped'), 'warn');
  if (!answer) {
    const buttons = html`<button name="answer" value="decline">${say('approval.decline')}</button>
      ${!isStopped && html`<button name="answer" value="approve" class="primary">${say('approval.approve')}</button>`}`;
    return html`${stop}
      <p class="muted">${say('approval.validity', { span: spanIn(say, LIMITS.approvalMs) })}</p>
      ${view.form(routeOf(id), buttons, 'actions')}`;
  }
  // Right after the answer, its outcome says the same.
  const verdict =
    view.outcome() ||
    notice(say(answer.approved ? 'approval.approved' : 'approval.declined'), answer.approved ? 'good' : 'plain');
  return html`${verdict}
  ${
    answer.approved &&
    html`${stop}
      <p class="muted">${say('approval.unused')}, ${say('approval.until')} ${view.time(expiresAt)}</p>
      ${view.button(routeOf(id), say('approval.withdraw'), { answer: 'withdraw' }, 'small danger')}`
  }`;
}

/** Where a person approves a guarded change for a client that cannot ask them itself. */
@ApiExcludeController()
@Authentication('login')
@Controller('approvals')
export class ApprovalController {
  constructor(
    private readonly views: ConsoleViews,
    private readonly approvals: Approvals,
    private readonly access: Access,
    private readonly pages: Pages,
    private readonly instance: OwnInstance,
  ) {}

  @Get(':id')
  async show(@CurrentCaller() caller: Caller, @Param('id') id: string, @Res() response: Response): Promise<void> {
    const view = await this.views.of(response);
    const { say } = view;
    const approval = await this.approvals.get(id);
    const [status, content] = !approval
      ? [404, notice(say('approval.requestExpiredUsed'), 'plain')]
      : this.mayAnswer(caller, approval)
        ? [200, this.question(view, approval)]
        : [403, notice(say('approval.onlyUserWhoAsked'), 'bad')];
    const toActivity = html`<a href="${view.path('/console/activity')}">${say('approval.toActivity')}</a>`;
    this.pages.send(view.request, response, {
      status,
      title: say('approval.question'),
      body: html`${view.outcome()}${content}
        <div class="onward">
          ${this.access.isAccountAdministrator(caller.user) && toActivity}
          <span class="muted">${say('console.signedInAs', { user: bareUser(caller.user) })}</span>
          ${view.signOut(say('console.switchUser'), routeOf(id))}
        </div>`,
    });
  }

  @Post(':id')
  answer(@CurrentCaller() caller: Caller, @Param('id') id: string, @Res() response: Response): Promise<void> {
    return this.views.answer(response, { route: routeOf(id) }, async ({ answer: wanted }, say) => {
      const asked = await this.approvals.get(id);
      if (asked && !this.mayAnswer(caller, asked)) return { tone: 'bad', text: say('approval.notCounted') };
      if (wanted === 'withdraw') {
        const isWithdrawn = await this.approvals.withdraw(id, caller.user);
        return {
          tone: isWithdrawn ? 'good' : 'bad',
          text: say(isWithdrawn ? 'approval.withdrawn' : 'approval.tooLate'),
        };
      }
      const approved = wanted === 'approve';
      if (approved && this.instance.switches.value.readOnly && !asked?.answer)
        return { tone: 'bad', text: say('approval.notCounted') };
      const counts = (await this.approvals.answer(id, approved, caller.user)) || asked?.answer?.approved === approved;
      if (!counts) return { tone: 'bad', text: say(asked ? 'approval.answeredOtherwise' : 'approval.notCounted') };
      return { tone: approved ? 'good' : 'plain', text: say(approved ? 'approval.approved' : 'approval.declined') };
    });
  }

  private mayAnswer({ user }: Caller, approval: Approval): boolean {
    return approval.user === user || this.access.isAccountAdministrator(user);
  }

  private question(view: ConsoleView, approval: Approval): Html {
    const { say } = view;
    const { changes, client, origin, user, at } = approval;
    return html`<ul class="changes">
        ${changes.map((line) => html`<li>${say(line)}</li>`)}
      </ul>
      ${facts([
        [say('approval.askedBy'), clientInWords({ client, ...origin }, say)],
        [say('approval.asUser'), bareUser(user)],
        [say('activity.when'), view.time(at)],
      ])}
      ${standingOf(view, approval, this.instance.switches.value.readOnly)}`;
  }
}
