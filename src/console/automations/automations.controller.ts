import { Body, Get, Post, Res } from '@nestjs/common';
import type { Response } from 'express';
import { acting } from '../../access/action.js';
import type { Caller } from '../../access/caller.js';
import { Policy } from '../../access/policy.js';
import { CurrentCaller } from '../../auth/authentication.js';
import { CONFIGURATION, Locks } from '../../changes/locks.js';
import { asFailure, Failure } from '../../common/failure.js';
import { type JsonRecord, textOf } from '../../common/json.js';
import type { HomeView } from '../../devices/home-view.js';
import { Home } from '../../devices/home.js';
import { momentIn } from '../../i18n/formats.js';
import { OwnInstance } from '../../iobroker/own-instance.js';
import { ApprovalNeeded, Approvals } from '../../journal/approvals.js';
import { type Html, html } from '../../pages/html.js';
import type { Outcome } from '../../pages/kit/outcome.js';
import { badge, facts, notice, table, type Tone } from '../../pages/kit/parts.js';
import { AutomationWriter } from '../../rules/automation-writer.js';
import { type AutomationDetail, Automations } from '../../rules/automations.js';
import { linesOf } from '../../rules/rule-words.js';
import type { RunView } from '../../rules/run-views.js';
import { ScriptEngines } from '../../rules/script-engines.js';
import { type ConsoleView, ConsoleViews, type Offer, reasonIn } from '../console-view.js';
import { pageOf } from '../home/paging.js';
import { asOwner } from '../home/routes.js';
import { ConsoleSection } from '../owner-only.js';

const ROUTE = '/console/automations';
const PER_PAGE = 20;
const TONES: Partial<Record<RunView['outcome'], Tone>> = { done: 'good', waiting: 'warn', too_often: 'bad' };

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
        ${error && html`${badge(say('automations.failed'), 'bad')}${reasonIn(say, error)}`}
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
  return facts([
    [say('rule.when'), triggers.map(({ when }) => when).join('; ') || '–'],
    [say('automations.touches'), touches.map(({ name }) => name).join(', ') || '–'],
  ]);
}

@ConsoleSection('/automations')
export class AutomationsController {
  constructor(
    private readonly views: ConsoleViews,
    private readonly home: Home,
    private readonly automations: Automations,
    private readonly writer: AutomationWriter,
    private readonly engines: ScriptEngines,
    private readonly approvals: Approvals,
    private readonly locks: Locks,
    private readonly instance: OwnInstance,
    private readonly policy: Policy,
  ) {}

  @Get()
  async show(@Res() response: Response, @CurrentCaller() caller: Caller): Promise<void> {
    const [view, owner] = [await this.views.of(response), asOwner(caller)];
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
  flip(@Res() response: Response, @CurrentCaller() caller: Caller, @Body() { id: typed }: JsonRecord): Promise<void> {
    const [owner, id] = [asOwner(caller), textOf(typed)];
    return this.views.answer(response, { route: ROUTE, at: id }, async (form, say): Promise<Outcome> => {
      const enabled = form.enabled === 'true';
      const switched: Outcome = {
        tone: 'good',
        text: say(enabled ? 'automations.switchedOn' : 'automations.switchedOff'),
      };
      const script = await this.automations.load(owner, id);
      if (script.enabled === enabled && (script.program?.pausedUntil ?? 0) < Date.now()) return switched;
      if (typeof form.approval === 'string') await this.approvals.answer(form.approval, true, caller.user);
      const actor = acting(owner, { tool: 'save_automation' });
      try {
        const { started } = await this.locks.during(actor.action, [CONFIGURATION], () =>
          this.writer.save(actor, { id, enabled }, new AbortController().signal),
        );
        return enabled && !started ? { tone: 'warn', text: say('automations.onButNotStarted') } : switched;
      } catch (error) {
        if (!(error instanceof ApprovalNeeded)) throw error;
        const fields = { id, enabled: String(enabled), approval: error.approval.id };
        const offer: Offer = {
          route: `${ROUTE}/switch`,
          label: say(enabled ? 'automations.approveAndEnable' : 'approval.approve'),
          fields,
        };
        const what = error.approval.changes.map((line) => say(line)).join('; ');
        return { tone: 'warn', text: `${say('activity.thisIsGuarded')}: ${what}`, details: { offer } };
      }
    });
  }

  private async card(view: ConsoleView, owner: Caller, home: HomeView, id: string): Promise<Html> {
    const { say } = view;
    const script = await this.automations.load(owner, id);
    const detail = await this.automations.about(owner, home, script);
    const { name, enabled, pausedUntil, edited, pending = [], runs, errors = [] } = detail;
    const program = await this.automations.programOf(owner, script).catch(asFailure);
    const isOn = enabled && !pausedUntil;
    const isReadOnly = this.policy.lists('readOnly', id);
    const isSwitchable = !detail.global && !isReadOnly && !this.instance.switches.value.readOnly;
    const status = isOn
      ? badge(say('common.on'), 'good')
      : enabled
        ? badge(say('automations.pausedUntil', { time: momentIn(say, pausedUntil!) }), 'warn')
        : badge(say('common.off'));
    const headings = (
      ['automations.time', 'automations.trigger', 'activity.outcome', 'automations.steps'] as const
    ).map((key) => say(key));
    return html`<section class="card automation">
      <div class="heading">
        <h2>
          ${name} ${status} ${edited && badge(say('automations.edited'), 'warn')}
          ${isReadOnly && badge(say('home.readOnly'))}
        </h2>
        ${isSwitchable && view.button(`${ROUTE}/switch`, say(isOn ? 'activity.switchOff' : 'activity.switchOn'), { id, enabled: String(!isOn) })}
      </div>
      ${view.outcome(id)}
      ${enabled && (await this.engines.obstacleTo(script)) && notice(say('automations.stalled'), 'bad')}
      ${errors.map(({ message }) => notice(html`${say('automations.logged')} <span lang="en">${message}</span>`, 'bad'))}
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
          `${say(enabled ? 'automations.pending' : 'automations.interrupted')}: ${[what, ...next].join(' → ')}${until ? ` (${momentIn(say, until)})` : ''}`,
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
}
