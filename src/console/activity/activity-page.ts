import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { Catalog } from '../../catalog/catalog.js';
import { nameOf } from '../../catalog/entry.js';
import { asFailure, Failure } from '../../common/failure.js';
import { isRecord, textOf } from '../../common/json.js';
import type { HomeView } from '../../devices/home-view.js';
import { Home } from '../../devices/home.js';
import { languageOf } from '../../i18n/request-language.js';
import { OwnInstance } from '../../iobroker/own-instance.js';
import { type ActionFilter, ActionLog, type ActionView } from '../../journal/action-log.js';
import { type ActionOutcome, type ChangeSummary, OUTCOMES } from '../../journal/action-record.js';
import { Approvals } from '../../journal/approvals.js';
import { type Html, html } from '../../pages/html.js';
import { TimerBook } from '../../timers/timer-book.js';
import { badge, bareUser, card, type ConsoleView, notice, table, type Tone } from '../console-view.js';

const ROUTE = '/console/activity';
const CHANGES_SHOWN = 6;

const TONES: Partial<Record<ActionOutcome, Tone>> = {
  done: 'good',
  failed: 'bad',
  refused: 'bad',
  offline: 'bad',
  declined: 'bad',
  approved: 'plain',
};

export function filterOf(query: unknown): Record<'query' | 'outcome' | 'since' | 'cursor', string> {
  const text = (key: string): string => (isRecord(query) ? textOf(query[key]).trim() : '');
  return { query: text('query'), outcome: text('outcome'), since: text('since'), cursor: text('cursor') };
}

const side = (value: unknown): string =>
  value === null || value === undefined ? '–' : typeof value === 'string' ? value : JSON.stringify(value);

@Injectable()
export class ActivityPage {
  constructor(
    private readonly catalog: Catalog,
    private readonly instance: OwnInstance,
    private readonly log: ActionLog,
    private readonly approvals: Approvals,
    private readonly timers: TimerBook,
    private readonly home: Home,
  ) {}

  async show(view: ConsoleView, owner: Caller, message?: Html): Promise<void> {
    const { say } = view;
    const filter = filterOf(view.request.query);
    const options = OUTCOMES.map(
      (outcome) =>
        html`<option value="${outcome}" ${outcome === filter.outcome && 'selected'}>
          ${say(`outcome.${outcome}`)}
        </option>`,
    );
    view.show(
      '/activity',
      html`
        ${message}
        <div class="columns" id="waiting" data-live>${this.switches(view)}${await this.waiting(view, owner)}</div>
        <section class="card">
          <h2>Journal</h2>
          <form method="get" action="${view.path(ROUTE)}" class="filters">
            <label>${say('activity.search')}<input type="search" name="query" value="${filter.query}" /></label>
            <label
              >${say('activity.outcome')}<select name="outcome" data-submits>
                <option value="">${say('activity.any')}</option>
                ${options}
              </select></label
            >
            <label
              >${say('activity.since')}<input
                name="since"
                value="${filter.since}"
                placeholder="${say('activity.sinceExample')}"
            /></label>
            <button>${say('activity.filter')}</button>
            <button formaction="${view.path(`${ROUTE}/journal.csv`)}">CSV</button>
          </form>
          <div id="journal" data-live>${await this.journal(view, owner, { ...filter, limit: 50 })}</div>
        </section>
      `,
    );
  }

  private switches(view: ConsoleView): Html {
    const { say } = view;
    const { enabled, readOnly } = this.instance.switches.value;
    const line = (label: string, state: Html, button: Html): Html =>
      html`<li>
        <div><strong>${label}</strong> ${state}</div>
        ${button}
      </li>`;
    return card(
      say('activity.switches'),
      html`<ul class="rows">
        ${line(say('common.endpoint'), enabled ? badge(say('common.on'), 'good') : badge(say('common.off'), 'bad'), view.button(`${ROUTE}/switches`, enabled ? say('activity.switchOff') : say('activity.switchOn'), { enabled: String(!enabled) }))}
        ${line(say('activity.changes'), readOnly ? badge(say('activity.stopped'), 'bad') : badge(say('activity.allowed'), 'good'), view.button(`${ROUTE}/switches`, readOnly ? say('activity.allowChanges') : say('activity.stopChanges'), { readOnly: String(!readOnly) }))}
      </ul>`,
    );
  }

  private async waiting(view: ConsoleView, owner: Caller): Promise<Html[]> {
    const { say } = view;
    const approvals = (await this.approvals.pending()).map(
      ({ id, client, changes }) =>
        html`<li>
          <div>${changes.map((line) => html`<div>${say(line)}</div>`)}<span class="muted">${client}</span></div>
          <a class="button small primary" href="${view.path(`/approvals/${id}`)}">${say('activity.review')}</a>
        </li>`,
    );
    const timers = (await this.timers.list(owner)).map(
      ({ id, at, label, status }) =>
        html`<li>
          <div>
            ${label}
            <div class="muted">${view.time(at)} ${status === 'missed' && badge(say('activity.missed'), 'warn')}</div>
          </div>
          ${view.button(`${ROUTE}/timers/${id}/delete`, say('common.delete'), {}, 'small danger')}
        </li>`,
    );
    const listOr = (items: Html[], none: string): Html =>
      items.length > 0
        ? html`<ul class="rows">
            ${items}
          </ul>`
        : html`<p class="muted">${none}</p>`;
    return [
      card(say('activity.approvals'), listOr(approvals, say('activity.nothingIsWaiting'))),
      card(say('activity.timers'), listOr(timers, say('activity.noneIsSet'))),
    ];
  }

  private async journal(view: ConsoleView, owner: Caller, filter: ActionFilter): Promise<Html> {
    const { say } = view;
    const page = await this.log.listForOwner(filter).catch(asFailure);
    if (page instanceof Failure) return notice(`${page.message} ${page.hint}`, 'bad');
    const home = await this.home.viewFor(owner, languageOf(view.request));
    const headings = [say('activity.when'), say('activity.who'), say('common.what'), say('activity.outcome'), ''];
    const older = new URLSearchParams({ ...filterOf(view.request.query), cursor: page.nextCursor ?? '' });
    return html`${table(
      headings,
      page.actions.map((action) => this.row(view, home, action)),
      say('activity.nothingRecordedFits'),
    )}
    ${page.nextCursor && html`<a class="button small" href="${view.path(ROUTE)}?${older.toString()}">${say('activity.older')}</a>`}`;
  }

  private row(view: ConsoleView, home: HomeView, action: ActionView): (Html | string)[] {
    const { say } = view;

    const more = action.changeCount - CHANGES_SHOWN;
    return [
      html`<span class="whole">${view.time(action.ts)}</span>`,
      html`${action.client} ${action.program} <span class="muted">· ${bareUser(action.user)}</span>
        <div class="muted">${action.tool}</div>`,
      html`${action.changes.length === 0 && html`<div><strong>${action.name}</strong> ${action.target}</div>`}${action.changes.slice(0, CHANGES_SHOWN).map((change) => this.change(home, change))}
      ${more > 0 && html`<div class="muted">${say('activity.andMore', { more })}</div>`}${action.error && html`<div class="muted">${action.error.replace(/^[a-z_]+: /, '')}</div>`}`,
      html`${badge(say(`outcome.${action.outcome}`), TONES[action.outcome] ?? 'warn')}
      ${action.undoneBy && badge(say('activity.undone'))}
      ${action.partlyUndoneBy && badge(say('activity.partlyUndone'), 'warn')}
      ${action.declinedBy && badge(`${say('activity.declinedBy')} ${bareUser(action.declinedBy)}`)}
      ${action.approvedBy && badge(`${say('activity.approvedBy')} ${bareUser(action.approvedBy)}`)}`,
      action.undoable && !action.undoneBy && action.outcome !== 'failed'
        ? view.button(`${ROUTE}/actions/${action.id}/undo`, say('activity.undo'))
        : '',
    ];
  }

  private change(home: HomeView, { kind, target, name: noted, before, after }: ChangeSummary): Html {
    const [device, entry] = [home.owning(target), this.catalog.get(target)];
    const name = device
      ? home.nameOf(device)
      : kind === 'timer'
        ? 'Timer'
        : entry
          ? nameOf(entry, home.language)
          : noted;
    return html`<div class="change">
      <span><strong>${name}</strong> <del>${side(before)}</del> → <ins>${side(after)}</ins></span
      ><code class="muted">${target}</code>
    </div>`;
  }
}
