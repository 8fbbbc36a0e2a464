import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { Undoer } from '../../changes/undoer.js';
import { attempt, Failure } from '../../common/failure.js';
import { isRecord, textOf } from '../../common/json.js';
import { parseTime } from '../../common/time.js';
import { languageOf } from '../../i18n/request-language.js';
import { CATALOG_LANGUAGES } from '../../i18n/wording.js';
import { ActionLog, type ActionView, isCursor, type OwnerFilter } from '../../journal/action-log.js';
import { OUTCOMES } from '../../journal/action-record.js';
import { type Html, html } from '../../pages/html.js';
import { Fields } from '../../pages/kit/fields.js';
import { badge, table } from '../../pages/kit/parts.js';
import { type ConsoleView, reasonIn } from '../console-view.js';
import { withQuery } from '../home/routes.js';
import { ActionSearch } from './action-search.js';
import { ActionWordings, type ActionWords } from './action-words.js';
import type { ChangeLine } from './change-words.js';

export const ACTIVITY = '/console/activity';
const ROWS_SHOWN = 50;
const CHANGES_SHOWN = 6;

type Typed = Record<'query' | 'outcome' | 'since', string>;

export function typedFilter(query: unknown): Typed {
  const text = (key: string): string => (isRecord(query) ? textOf(query[key]).trim() : '');
  return { query: text('query'), outcome: text('outcome'), since: text('since') };
}

export const isUnderstood = ({ since }: Typed): boolean =>
  !since || !(attempt(() => parseTime(since)) instanceof Failure);

function changeLine({ name, rooms, shifts }: ChangeLine, target: string): Html {
  const parts = shifts.map(
    ({ aspect, before, after }, index) =>
      html`${index > 0 && ' · '}${aspect && `${aspect}: `}${before !== undefined && html`<del>${before}</del> → `}<ins
          >${after}</ins
        >`,
  );
  return html`<div class="change" title="${target}">
    <strong>${name}</strong> ${rooms && html`<span class="muted">(${rooms})</span>`} <span>${parts}</span>
  </div>`;
}

/** The journal, with its filter. */
@Injectable()
export class JournalCard {
  constructor(
    private readonly log: ActionLog,
    private readonly wordings: ActionWordings,
    private readonly undoer: Undoer,
  ) {}

  async filterFor({ query, outcome, since }: Typed): Promise<OwnerFilter & { search?: ActionSearch }> {
    if (!query) return { outcome, since };
    const languages = await Promise.all(CATALOG_LANGUAGES.map((language) => this.wordings.in(language)));
    return { outcome, since, search: new ActionSearch(query, languages) };
  }

  async render(view: ConsoleView, owner: Caller): Promise<Html> {
    const { say } = view;
    const typed = typedFilter(view.request.query);
    const problems = isUnderstood(typed) ? undefined : { since: say('activity.sinceUnclear') };
    const fields = new Fields('filter', { tone: 'bad', text: '', typed, problems });
    const outcomes = OUTCOMES.map((outcome): [string, string] => [outcome, say(`outcome.${outcome}`)]);
    return html`<section class="card">
      <h2>${say('activity.journal')}</h2>
      <form method="get" action="${view.path(ACTIVITY)}" class="filters">
        ${fields.input({ name: 'query', label: say('activity.search'), attributes: html`type="search"` })}
        ${fields.select({ name: 'outcome', label: say('activity.outcome') }, [['', say('activity.any')], ...outcomes])}
        ${fields.input({ name: 'since', label: say('activity.since'), attributes: html`placeholder="${say('activity.sinceExample')}"` })}
        <button>${say('activity.filter')}</button>
        <button formaction="${view.path(`${ACTIVITY}/journal.csv`)}">CSV</button>
      </form>
      ${view.outcome('journal')}
      <div id="journal" data-live>${!problems && (await this.rows(view, owner, typed))}</div>
    </section>`;
  }

  private async rows(view: ConsoleView, owner: Caller, typed: Typed): Promise<Html> {
    const { say, request } = view;
    const filter = await this.filterFor(typed);
    const cursor = [textOf(request.query.cursor)].find(isCursor);
    const { actions, nextCursor } = await this.log.listForOwner(filter, ROWS_SHOWN, cursor);
    const words = await this.wordings.in(languageOf(request));
    const rows = await Promise.all(
      actions.map(async (action) => [
        ...this.cells(view, words, { ...action, changes: filter.search?.ranked(action) ?? action.changes }),
        (await this.undoer.isPossible(owner, action)) &&
          view.button(`${ACTIVITY}/actions/${action.id}/undo`, say('activity.undo')),
      ]),
    );
    const headings = [say('activity.when'), say('activity.who'), say('common.what'), say('activity.outcome'), ''];
    const link = (label: string, to: string): Html =>
      html`<a class="button small" href="${view.path(withQuery(ACTIVITY, { ...typed, cursor: to }))}">${label}</a>`;
    return html`${table(headings, rows, say('activity.nothingRecordedFits'))}
    ${cursor && link(say('activity.newest'), '')} ${nextCursor && link(say('activity.older'), nextCursor)}`;
  }

  private cells(view: ConsoleView, words: ActionWords, action: ActionView): Html[] {
    const { say } = view;
    const { who, tool, subject, problem, reason, marks } = words.headOf(action);
    const shown = action.changes.slice(0, CHANGES_SHOWN);
    const more = Math.max(action.changeCount, action.changes.length) - shown.length;
    return [
      view.time(action.ts),
      html`${who}
        <div class="muted">${tool}</div>`,
      html`${subject && changeLine(subject, action.target)}
      ${shown.map((change) => changeLine(words.lineOf(action, change), change.target))}
      ${more > 0 && html`<div class="muted">${say('activity.andMore', { more })}</div>`}
      ${reason && html`<div class="muted">${problem}${reasonIn(say, reason)}</div>`}`,
      html`${marks.map((mark) => html`${badge(...mark)} `)}`,
    ];
  }
}
