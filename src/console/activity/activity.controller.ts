import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { Body, Get, Param, Post, Req, Res } from '@nestjs/common';
import type { Request, Response } from 'express';
import { acting } from '../../access/action.js';
import type { Caller } from '../../access/caller.js';
import { CurrentCaller } from '../../auth/authentication.js';
import { Undoer } from '../../changes/undoer.js';
import { asFailure, Failure } from '../../common/failure.js';
import type { JsonRecord } from '../../common/json.js';
import { OwnInstance } from '../../iobroker/own-instance.js';
import { ActionLog } from '../../journal/action-log.js';
import { ApprovalNeeded, Approvals } from '../../journal/approvals.js';
import { type Html, html } from '../../pages/html.js';
import { TimerBook } from '../../timers/timer-book.js';
import { type ConsoleView, ConsoleViews, notice } from '../console-view.js';
import { asOwner } from '../home/routes.js';
import { ConsoleSection } from '../owner-only.js';
import { ActivityPage, filterOf } from './activity-page.js';
import { CSV_HEAD, csvRows } from './csv.js';

const ROUTE = '/console/activity';

@ConsoleSection('/activity')
export class ActivityController {
  constructor(
    private readonly views: ConsoleViews,
    private readonly page: ActivityPage,
    private readonly instance: OwnInstance,
    private readonly log: ActionLog,
    private readonly undoer: Undoer,
    private readonly approvals: Approvals,
    private readonly timers: TimerBook,
  ) {}

  @Get()
  show(@Res() response: Response, @CurrentCaller() caller: Caller): Promise<void> {
    return this.page.show(this.views.of(response), asOwner(caller));
  }

  @Get('journal.csv')
  async export(@Req() request: Request, @Res() response: Response): Promise<void> {
    const actions = this.log.allForOwner(filterOf(request.query));
    async function* chunks(): AsyncGenerator<string> {
      yield CSV_HEAD;
      for await (const action of actions) yield csvRows(action);
    }
    await pipeline(
      Readable.from(chunks()),
      response.attachment('iobroker-mcp-journal.csv').set('Cache-Control', 'no-store'),
    ).catch(() => response.destroy());
  }

  @Post('switches')
  async flip(@Res() response: Response, @CurrentCaller() caller: Caller, @Body() form: JsonRecord): Promise<void> {
    for (const name of ['enabled', 'readOnly'] as const)
      if (form[name] !== undefined) await this.instance.set(name, form[name] === 'true', caller.user);
    this.views.of(response).goTo(ROUTE);
  }

  @Post('timers/:id/delete')
  async deleteTimer(
    @Res() response: Response,
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
  ): Promise<void> {
    const view = this.views.of(response);
    const result = await this.timers
      .delete(acting(asOwner(caller), { tool: 'delete_automation' }), id)
      .catch(asFailure);
    return result instanceof Failure
      ? this.page.show(view, asOwner(caller), notice(result.message, 'bad'))
      : view.goTo(ROUTE);
  }

  @Post('actions/:id/undo')
  async undo(
    @Res() response: Response,
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() form: JsonRecord,
  ): Promise<void> {
    const [view, owner, force] = [this.views.of(response), asOwner(caller), form.force === 'true'];
    if (typeof form.approval === 'string') await this.approvals.answer(form.approval, true, caller.user);
    const result = await this.undoer.undo(acting(owner, { tool: 'undo' }), id, force).catch(asFailure);
    if (result instanceof Failure) return this.page.show(view, owner, this.obstacle(view, result, id, force));
    if (!result.notUndone) return view.goTo(ROUTE);
    const rest = result.notUndone.map(({ target, reason }) => `${target}: ${reason}`).join(' ');
    return this.page.show(view, owner, notice(`${view.say('activity.undoneOnlyPart')} ${rest}`, 'warn'));
  }

  /** A later change, or a lock that would move, takes a second click. */
  private obstacle(view: ConsoleView, failure: Failure, id: string, force: boolean): Html {
    const { say } = view;
    const again = (text: string, label: string, fields: Record<string, string>): Html =>
      html`<section class="card" id="question">
        ${notice(text, 'warn')}${view.button(`${ROUTE}/actions/${encodeURIComponent(id)}/undo`, label, fields, 'primary')}
      </section>`;
    if (failure instanceof ApprovalNeeded) {
      const what = failure.approval.changes.map((line) => say(line)).join('; ');
      return again(`${say('activity.thisIsGuarded')}: ${what}`, say('activity.approveAndUndo'), {
        approval: failure.approval.id,
        force: String(force),
      });
    }
    if (failure.code !== 'conflict') return notice(failure.message, 'bad');
    const changed = (failure.details.conflicts as string[]).join(', ');
    return again(say('activity.changedAgainSinceThen', { changed }), say('activity.undoAnyway'), { force: 'true' });
  }
}
