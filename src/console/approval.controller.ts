import { Body, Controller, Get, Param, Post, Req, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { Request, Response } from 'express';
import { Access } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { Authentication, CurrentCaller } from '../auth/authentication.js';
import { Logins } from '../auth/login/logins.js';
import { Refusal } from '../auth/refusal.js';
import type { JsonRecord } from '../common/json.js';
import { sayFor } from '../i18n/request-language.js';
import { type Approval, Approvals } from '../journal/approvals.js';
import { type Html, html } from '../pages/html.js';
import { Pages } from '../pages/pages.js';

/** Where a person approves a guarded change for a client that cannot ask them itself. */
@ApiExcludeController()
@Authentication('login')
@Controller('approvals')
export class ApprovalController {
  constructor(
    private readonly approvals: Approvals,
    private readonly access: Access,
    private readonly logins: Logins,
    private readonly pages: Pages,
  ) {}

  @Get(':id')
  async show(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Req() request: Request,
    @Res() response: Response,
  ): Promise<void> {
    const approval = await this.find(caller, id, request);
    const say = sayFor(request);
    const body = html`
      <ul class="changes">
        ${approval.changes.map((line) => html`<li>${say(line)}</li>`)}
      </ul>
      <dl class="facts">
        <dt>${say('approval.askedBy')}</dt>
        <dd>${[approval.client, approval.origin?.program, approval.origin?.address].filter(Boolean).join(' · ')}</dd>
        <dt>${say('approval.asUser')}</dt>
        <dd>${approval.user.replace('system.user.', '')}</dd>
      </dl>
      ${approval.answer ? this.verdict(approval.answer.approved, request) : this.form(approval, request, response)}
    `;
    this.pages.send(request, response, {
      title: say('approval.question'),
      body,
    });
  }

  @Post(':id')
  async answer(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() form: JsonRecord,
    @Req() request: Request,
    @Res() response: Response,
  ): Promise<void> {
    const approval = await this.find(caller, id, request);
    await this.approvals.answer(approval.id, form.answer === 'approve', caller.user);
    response.redirect(303, this.pages.path(`/approvals/${approval.id}`));
  }

  private async find({ user }: Caller, id: string, request: Request): Promise<Approval> {
    const say = sayFor(request);
    const approval = await this.approvals.get(id);
    if (!approval) throw new Refusal(404, 'not_found', say('approval.requestExpiredUsed'));
    if (approval.user === user || this.access.isAccountAdministrator(user)) return approval;
    throw new Refusal(403, 'forbidden', say('approval.onlyUserWhoAsked'));
  }

  private form({ id, expiresAt }: Approval, request: Request, response: Response): Html {
    const say = sayFor(request);
    const minutes = Math.ceil((expiresAt - Date.now()) / 60_000);
    return html`
      <p class="muted">${say('approval.validity', { minutes })}</p>
      <form method="post" action="${this.pages.path(`/approvals/${id}`)}" class="actions">
        ${this.logins.csrfField(request, response)}
        <button name="answer" value="decline">${say('approval.decline')}</button>
        <button name="answer" value="approve" class="primary">${say('approval.approve')}</button>
      </form>
    `;
  }

  private verdict(approved: boolean, request: Request): Html {
    const say = sayFor(request);
    return approved
      ? html`<p class="notice good" role="status">${say('approval.approved')}</p>`
      : html`<p class="notice" role="status">${say('approval.declined')}</p>`;
  }
}
