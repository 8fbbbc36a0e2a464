import { Body, Get, Post, Res } from '@nestjs/common';
import type { Response } from 'express';
import { acting } from '../../access/action.js';
import type { Caller } from '../../access/caller.js';
import { CurrentCaller } from '../../auth/authentication.js';
import { CONFIGURATION, Locks } from '../../changes/locks.js';
import { asFailure, Failure } from '../../common/failure.js';
import { hashOf } from '../../common/hash.js';
import { type JsonRecord, textOf } from '../../common/json.js';
import { KeyedQueue } from '../../common/keyed-queue.js';
import type { HomeView } from '../../devices/home-view.js';
import { Home } from '../../devices/home.js';
import { OwnInstance } from '../../iobroker/own-instance.js';
import { ApprovalNeeded, Approvals } from '../../journal/approvals.js';
import { type Html, html } from '../../pages/html.js';
import { AutomationWriter } from '../../rules/automation-writer.js';
import { type AutomationDetail, Automations } from '../../rules/automations.js';
import { linesOf } from '../../rules/rule-words.js';
import type { RunView } from '../../rules/run-views.js';
import { ScriptEngines } from '../../rules/script-engines.js';
import { badge, type ConsoleView, ConsoleViews, notice, table, type Tone } from '../console-view.js';
import { pageOf } from '../home/paging.js';
import { asOwner, withQuery } from '../home/routes.js';
import { ConsoleSection } from '../owner-only.js';

const ROUTE = '/console/automations';
const PER_PAGE = 20;
const TONES: Partial<Record<RunView['outcome'], Tone>> = { done: 'good', waiting: 'warn', too_often: 'bad' };

const anchorOf = (id: string): string => `a${hashOf(id).replace(/\W/g, '').slice(0, 10)}`;

function runRow(
  view: ConsoleView,
  { time, trigger, device, value, outcome, stoppedBy, actions }: RunView,
): (Html | string)[] {
  const { say } = view;
  const hasFailed = actions.some(({ error }) => error);
  const steps = actions.map(
    ({ time: later, action, text, result, error }) =>
      html`<div>
        ${later && html`<span class="muted">${view.time(later)}</span>`} ${action}
        ${text && html`<span class="muted">${text}</span>`} ${result && badge(say(`automations.result.${result}`))}
        ${error && badge(error, 'bad')}
      </div>`,
  );
  return [
    view.time(time),
    html`${trigger}${device && html`<div class="muted">${[device, value].filter(Boolean).join(': ')}</div>`}`,
    hasFailed ? badge(say('automations.failed'), 'bad') : badge(say(`automations.outcome.${outcome}`), TONES[outcome]),
    html`${
      stoppedBy &&
      html`${stoppedBy.condition}
        <div class="muted">${stoppedBy.value}</div>`
    }${steps}`,
  ];
}

function outlineOf({ say }: ConsoleView, { triggers, touches }: AutomationDetail): Html {
  return html`<dl class="facts">
    <dt>${say('rule.when')}</dt>
    <dd>${triggers.map(({ when }) => when).join('; ') || '–'}</dd>
    <dt>${say('automations.touches')}</dt>
    <dd>${touches.map(({ name }) => name).join(', ') || '–'}</dd>
  </dl>`;
}

@ConsoleSection('/automations')
export class AutomationsController {
  /** So that the second click of a double click finds the work done. */
  private readonly queue = new KeyedQueue();

  constructor(
    private readonly views: ConsoleViews,
    private readonly home: Home,
    private readonly automations: Automations,
    private readonly writer: AutomationWriter,
    private readonly engines: ScriptEngines,
    private readonly approvals: Approvals,
    private readonly locks: Locks,
    private readonly instance: OwnInstance,
  ) {}

  @Get()
  async show(@Res() response: Response, @CurrentCaller() caller: Caller): Promise<void> {
    const [view, owner] = [this.views.of(response), asOwner(caller)];
    const { say } = view;
    const { items, links } = pageOf(view, ROUTE, this.automations.all(owner), PER_PAGE);
    const home = await this.home.viewFor(owner);
    const cards = await Promise.all(items.map(({ id }) => this.card(view, owner, home, id)));
    const isStopped = this.instance.switches.value.readOnly;
    view.show(
      '/automations',
      html`${isStopped && notice(say('home.allChangesStopped'), 'warn')}
      ${cards.length > 0 ? cards : html`<p class="muted">${say('automations.none')}</p>`} ${links}`,
    );
  }

  @Post('switch')
  async flip(@Res() response: Response, @CurrentCaller() caller: Caller, @Body() form: JsonRecord): Promise<void> {
    const [view, owner, id, enabled] = [
      this.views.of(response),
      asOwner(caller),
      textOf(form.id),
      form.enabled === 'true',
    ];
    const work = async (): Promise<void> => {
      const script = await this.automations.load(owner, id);
      if (script.enabled === enabled && (script.program?.pausedUntil ?? 0) < Date.now()) return;
      if (typeof form.approval === 'string')
        await this.approvals.answer(form.approval, true, caller.user).catch(asFailure);
      const actor = acting(owner, { tool: 'save_automation' });
      await this.locks.during(actor.action, [CONFIGURATION], () =>
        this.writer.save(actor, { id, enabled }, new AbortController().signal),
      );
    };
    const failure = await this.queue.run(id, work).then(() => undefined, asFailure);
    const outcome: Record<string, string> = !failure
      ? {}
      : failure instanceof ApprovalNeeded
        ? { id, approval: failure.approval.id }
        : { id, failed: failure.code };
    const page = Number.parseInt(textOf(form.page), 10) > 1 && { page: textOf(form.page) };
    view.goTo(`${withQuery(ROUTE, { ...page, ...outcome })}#${anchorOf(id)}`);
  }

  private async card(view: ConsoleView, owner: Caller, home: HomeView, id: string): Promise<Html> {
    const { say } = view;
    const script = await this.automations.load(owner, id);
    const detail = await this.automations.about(owner, home, script);
    const { name, enabled, pausedUntil, edited, pending = [], runs, errors = [] } = detail;
    const program = await this.automations.programOf(owner, script).catch(asFailure);
    const isOn = enabled && !pausedUntil;
    const fields = { id, page: textOf(view.request.query.page) };
    const status = isOn
      ? badge(say('common.on'), 'good')
      : enabled
        ? badge(say('automations.pausedUntil', { time: view.time(pausedUntil!) }), 'warn')
        : badge(say('common.off'));
    const headings = (
      ['automations.time', 'automations.trigger', 'activity.outcome', 'automations.steps'] as const
    ).map((key) => say(key));
    return html`<section class="card automation" id="${anchorOf(id)}">
      <div class="heading">
        <h2>${name} ${status} ${edited && badge(say('automations.edited'), 'warn')}</h2>
        ${!detail.global && view.button(`${ROUTE}/switch`, say(isOn ? 'activity.switchOff' : 'activity.switchOn'), { ...fields, enabled: String(!isOn) })}
      </div>
      ${view.request.query.id === id && (await this.obstacle(view, fields))}
      ${enabled && (await this.engines.obstacleTo(script)) && notice(say('automations.stalled'), 'bad')}
      ${errors.map(({ message }) => notice(message, 'bad'))}
      ${detail.rule?.description && html`<p class="muted">${detail.rule.description}</p>`}
      ${
        program instanceof Failure
          ? outlineOf(view, detail)
          : html`<div class="words" lang="${program.language}">
              ${linesOf(program).map(({ text, depth }) => html`<div class="depth-${Math.min(depth, 4)}">${text}</div>`)}
            </div>`
      }
      ${pending.map(({ what, until, next = [] }) =>
        notice(
          `${say(enabled ? 'automations.pending' : 'automations.interrupted')}: ${[what, ...next].join(' → ')}${until ? ` (${view.time(until)})` : ''}`,
          'warn',
        ),
      )}
      ${
        runs &&
        html`<details>
          <summary>${say('automations.runs', { number: runs.length })}</summary>
          ${table(
            headings,
            runs.map((run) => runRow(view, run)),
            say('automations.noRuns'),
          )}
        </details>`
      }
    </section>`;
  }

  /** Why the last click did nothing. Switching on what moves a lock takes a second one. */
  private async obstacle(view: ConsoleView, fields: Record<string, string>): Promise<Html | false> {
    const { say, request } = view;
    if (request.query.failed) return notice(say('automations.notSwitched'), 'bad');
    const approval = (await this.approvals.pending()).find(({ id }) => id === request.query.approval);
    if (!approval) return false;
    const what = approval.changes.map((line) => say(line)).join('; ');
    return html`${notice(`${say('activity.thisIsGuarded')}: ${what}`, 'warn')}
    ${view.button(`${ROUTE}/switch`, say('automations.approveAndEnable'), { ...fields, enabled: 'true', approval: approval.id }, 'primary')}`;
  }
}
