import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { Get, Param, Post, Req, Res } from '@nestjs/common';
import type { Request, Response } from 'express';
import { acting } from '../../access/action.js';
import type { Caller } from '../../access/caller.js';
import { CurrentCaller } from '../../auth/authentication.js';
import { TimeSlicer } from '../../common/time-slicer.js';
import { momentIn } from '../../i18n/formats.js';
import { languageOf } from '../../i18n/request-language.js';
import { OwnInstance } from '../../iobroker/own-instance.js';
import { ActionLog } from '../../journal/action-log.js';
import { Pages } from '../../pages/pages.js';
import { TimerBook } from '../../timers/timer-book.js';
import { ConsoleViews } from '../console-view.js';
import { asOwner, withQuery } from '../home/routes.js';
import { ConsoleSection } from '../owner-only.js';
import { ActionWordings } from './action-words.js';
import { ActivityPage } from './activity-page.js';
import { CSV_HEAD, csvRows } from './csv.js';
import { ACTIVITY, isUnderstood, JournalCard, typedFilter } from './journal-card.js';
import { UndoForm } from './undo-form.js';

@ConsoleSection('/activity')
export class ActivityController {
  constructor(
    private readonly views: ConsoleViews,
    private readonly pages: Pages,
    private readonly page: ActivityPage,
    private readonly journal: JournalCard,
    private readonly wordings: ActionWordings,
    private readonly instance: OwnInstance,
    private readonly log: ActionLog,
    private readonly undoForm: UndoForm,
    private readonly timers: TimerBook,
  ) {}

  @Get()
  async show(@Res() response: Response, @CurrentCaller() caller: Caller): Promise<void> {
    return this.page.show(await this.views.of(response), asOwner(caller));
  }

  @Get('journal.csv')
  async export(@Req() request: Request, @Res() response: Response): Promise<void> {
    const typed = typedFilter(request.query);
    if (!isUnderstood(typed)) return response.redirect(303, this.pages.path(withQuery(ACTIVITY, typed)));
    const actions = this.log.allForOwner(await this.journal.filterFor(typed));
    const [words, slicer] = [await this.wordings.in(languageOf(request)), new TimeSlicer()];
    async function* chunks(): AsyncGenerator<string> {
      yield CSV_HEAD;
      for await (const action of actions) {
        let chunk = '';
        for (const row of csvRows(action, words)) {
          chunk += row;
          await slicer.yieldIfDue();
        }
        yield chunk;
      }
    }
    await pipeline(
      Readable.from(chunks()),
      response.attachment('iobroker-mcp-journal.csv').set('Cache-Control', 'no-store'),
    ).catch(() => response.destroy());
  }

  @Post('switches')
  flip(@Res() response: Response, @CurrentCaller() caller: Caller): Promise<void> {
    return this.views.answer(response, { route: ACTIVITY }, async (form, say) => {
      const names = (['enabled', 'readOnly'] as const).filter((name) => form[name] !== undefined);
      for (const name of names) await this.instance.set(name, form[name] === 'true', caller.user);
      const { value } = this.instance.switches;
      const text = names.map((name) => say(`activity.${name}.${value[name]}`)).join(' ');
      const isAtRisk = (value.readOnly || !value.enabled) && (await this.timers.visibleTo(asOwner(caller))).length > 0;
      return isAtRisk
        ? { tone: 'warn', text: `${text} ${say('activity.timersWhileStopped')}` }
        : { tone: 'good', text };
    });
  }

  @Get('timers/:id/delete')
  async askAboutTimer(
    @Res() response: Response,
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
  ): Promise<void> {
    const [view, owner] = [await this.views.of(response), asOwner(caller)];
    const { say } = view;
    const timer = (await this.timers.visibleTo(owner)).find((candidate) => candidate.id === id);
    const inWords = await this.page.timerWords(view);
    view.askToDelete(
      '/activity',
      timer && {
        question: say('activity.deleteTimer'),
        consequence: `${inWords(timer)} (${momentIn(say, timer.at)})`,
        label: say('common.delete'),
      },
    );
  }

  @Post('timers/:id/delete')
  deleteTimer(@Res() response: Response, @CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.views.answer(response, { route: ACTIVITY }, async (_, say) => {
      const owner = asOwner(caller);
      // It may have fired while the question was open, and then "deleted" would be wrong.
      if (!(await this.timers.visibleTo(owner)).some((timer) => timer.id === id))
        return { tone: 'warn', text: say('activity.timerGone') };
      await this.timers.delete(acting(owner, { tool: 'delete_automation' }), id);
      return { tone: 'good', text: say('activity.timerDeleted') };
    });
  }

  @Post('actions/:id/undo')
  undo(@Res() response: Response, @CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.views.answer(response, { route: ACTIVITY, at: 'journal' }, (form) =>
      this.undoForm.carryOut(asOwner(caller), id, form, languageOf(response.req)),
    );
  }
}
