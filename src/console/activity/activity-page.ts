import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { Home } from '../../devices/home.js';
import { languageOf } from '../../i18n/request-language.js';
import { OwnInstance } from '../../iobroker/own-instance.js';
import { type Approval, Approvals } from '../../journal/approvals.js';
import type { TimerRecord } from '../../journal/timer-record.js';
import { type Html, html } from '../../pages/html.js';
import { askFirst, badge, card, notice } from '../../pages/kit/parts.js';
import { TimerBook } from '../../timers/timer-book.js';
import type { ConsoleView } from '../console-view.js';
import { bareUser, clientInWords } from '../people.js';
import { ACTIVITY, JournalCard } from './journal-card.js';
import { timerInWords } from './timer-words.js';

const NAMES_SHOWN = 6;

const item = (content: Html, button: Html): Html =>
  html`<li>
    <div>${content}</div>
    ${button}
  </li>`;

/** Each by itself, because one that is being pointed at stands still. */
const live = (id: string, content: Html): Html => html`<div id="${id}" data-live>${content}</div>`;

const listOr = (items: Html[], none: string): Html =>
  items.length > 0
    ? html`<ul class="rows">
        ${items}
      </ul>`
    : html`<p class="muted">${none}</p>`;

function approvalItem(view: ConsoleView, { id, client, origin, user, at, changes, answer, expiresAt }: Approval): Html {
  const { say } = view;
  return item(
    html`${changes.map((line) => html`<div>${say(line)}</div>`)}
      <div class="muted">${clientInWords({ client, ...origin }, say)} · ${bareUser(user)} · ${view.time(at)}</div>
      ${answer && html`<div class="muted">${badge(say('approval.unused'), 'warn')} ${say('approval.until')} ${view.time(expiresAt)}</div>`}`,
    answer
      ? view.button(`/approvals/${id}`, say('approval.withdraw'), { answer: 'withdraw' }, 'small danger')
      : html`<a class="button small primary" href="${view.path(`/approvals/${id}`)}">${say('activity.review')}</a>`,
  );
}

@Injectable()
export class ActivityPage {
  constructor(
    private readonly instance: OwnInstance,
    private readonly approvals: Approvals,
    private readonly timers: TimerBook,
    private readonly home: Home,
    private readonly journal: JournalCard,
  ) {}

  async show(view: ConsoleView, owner: Caller): Promise<void> {
    const { say } = view;
    const approvals = (await this.approvals.open()).map((approval) => approvalItem(view, approval));
    const inWords = await this.timerWords(view);
    const timers = (await this.timers.visibleTo(owner))
      .sort((a, b) => a.at - b.at)
      .map((timer) =>
        item(
          html`${inWords(timer)}
            <div class="muted">${view.time(timer.at)} ${timer.missed && badge(say('activity.missed'), 'warn')}</div>`,
          askFirst(view.path(`${ACTIVITY}/timers/${timer.id}/delete`), say('common.delete')),
        ),
      );
    const { enabled, readOnly } = this.instance.switches.value;
    const isAtRisk = timers.length > 0 && (readOnly || !enabled);
    view.show(
      '/activity',
      html`${view.liveWarnings()}
        <div class="columns">
          ${live('switches', this.switches(view))}
          ${live('approvals', card(say('activity.approvals'), listOr(approvals, say('activity.nothingIsWaiting'))))}
          ${live('timers', card(say('activity.timers'), html`${isAtRisk && notice(say('activity.timersWhileStopped'), 'warn')}${listOr(timers, say('activity.noneIsSet'))}`))}
        </div>
        ${await this.journal.render(view, owner)}`,
    );
  }

  /** A label has the names in the home's language, as they were then. */
  async timerWords({ say, request }: ConsoleView): Promise<(timer: TimerRecord) => string> {
    const home = await this.home.unfilteredView(languageOf(request));
    return ({ label, stateIds }) => {
      const { names, what } = timerInWords(label, say);
      const devices = [...new Set(stateIds.map((id) => home.owning(id)))];
      if (devices.length === 0 || devices.includes(undefined)) return `${names}: ${what}`;
      const shown = devices.slice(0, NAMES_SHOWN).map((device) => home.nameOf(device!));
      const more = devices.length - shown.length;
      return `${shown.join(', ')}${more > 0 ? ` ${say('activity.andMore', { more })}` : ''}: ${what}`;
    };
  }

  private switches(view: ConsoleView): Html {
    const { say } = view;
    const { enabled, readOnly } = this.instance.switches.value;
    const route = `${ACTIVITY}/switches`;
    const endpoint = item(
      html`<strong>${say('common.endpoint')}</strong>
        ${enabled ? badge(say('common.on'), 'good') : badge(say('common.off'), 'bad')}`,
      view.button(route, say(enabled ? 'activity.switchOff' : 'activity.switchOn'), { enabled: String(!enabled) }),
    );
    const changes = item(
      html`<strong>${say('activity.changes')}</strong>
        ${readOnly ? badge(say('activity.stopped'), 'bad') : badge(say('activity.allowed'), 'good')}`,
      view.button(route, say(readOnly ? 'activity.allowChanges' : 'activity.stopChanges'), {
        readOnly: String(!readOnly),
      }),
    );
    return card(say('activity.switches'), listOr([endpoint, changes], ''));
  }
}
