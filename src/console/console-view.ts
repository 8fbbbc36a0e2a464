import { Injectable } from '@nestjs/common';
import type { Request, Response } from 'express';
import { callers } from '../auth/authentication.js';
import { Logins } from '../auth/login/logins.js';
import { Failure } from '../common/failure.js';
import { type JsonRecord, textOf } from '../common/json.js';
import { momentIn } from '../i18n/formats.js';
import { sayFor } from '../i18n/request-language.js';
import type { Say } from '../i18n/wording.js';
import { type Html, html } from '../pages/html.js';
import type { Outcome } from '../pages/kit/outcome.js';
import { card, confirmation, hiddenFields, notice } from '../pages/kit/parts.js';
import type { Result } from '../pages/kit/result.js';
import { Submissions, withoutResult } from '../pages/kit/submissions.js';
import { Pages } from '../pages/pages.js';
import { FormShelf } from './form-shelf.js';
import { bareUser } from './people.js';

const SECTIONS = {
  '': 'section.connect',
  '/home': 'section.home',
  '/automations': 'section.automations',
  '/access': 'section.access',
  '/activity': 'section.activity',
  '/upkeep': 'section.upkeep',
} as const;
type Section = keyof typeof SECTIONS;

/** In an outcome's details: a button that goes on with what needed a second look. */
export interface Offer {
  route: string;
  label: string;
  fields: Record<string, string>;
}

interface Deletion {
  question: string;
  consequence: string;
  label: string;
}

/** The server's own message is English and written for a model, so it only backs up a sentence from the catalogs. */
export function reasonIn(say: Say, reason: string): Html {
  return html`<details class="reason">
    <summary>${say('common.details')}</summary>
    <span lang="en">${reason}</span>
  </details>`;
}

/** What the console's pages need in order to answer one request. */
export class ConsoleView {
  readonly say: Say;
  readonly request: Request;

  constructor(
    readonly response: Response,
    readonly result: Result,
    private readonly pages: Pages,
    private readonly logins: Logins,
  ) {
    this.request = response.req;
    this.say = sayFor(this.request);
  }

  /** This page's route and query. */
  get here(): string {
    return withoutResult(this.request.url);
  }

  path(route: string): string {
    return this.pages.path(route);
  }

  time(at: number | string | null): Html {
    return at === null
      ? html`–`
      : html`<time datetime="${new Date(at).toISOString()}">${momentIn(this.say, at)}</time>`;
  }

  form(route: string, content: Html, style: string = 'inline', back: string = this.here): Html {
    return html`<form method="post" action="${this.path(route)}" class="${style}">
      ${this.logins.csrfField(this.request, this.response)}${hiddenFields({ back })}${content}
    </form>`;
  }

  button(route: string, label: string, fields: Record<string, string> = {}, style: string = 'small'): Html {
    return this.form(route, html`${hiddenFields(fields)}<button class="${style}">${label}</button>`);
  }

  signOut(label: string, next?: string): Html {
    return this.button('/logout', label, next ? { next: this.path(next) } : {});
  }

  copyable(text: string): Html {
    const { say } = this;
    return html`<div class="copyable">
      <pre><code>${text}</code></pre>
      <button type="button" class="small" data-copied="${say('console.copied')}">${say('console.copy')}</button>
    </div>`;
  }

  /** How the last form went, if it belongs to this place. Without one, if no place has shown it. */
  outcome(at?: string): Html | false {
    const { reason, offer } = this.result.details as { reason?: string; offer?: Offer };
    const more = html`${reason && reasonIn(this.say, reason)}${offer && this.button(offer.route, offer.label, offer.fields, 'primary')}`;
    return at ? this.result.noticeAt(at, more) : this.result.notice(more);
  }

  /** For a page with `data-live` parts. The script shows one of these as soon as they no longer are. */
  liveWarnings(): Html {
    const { say } = this;
    return html`<div class="stale" role="alert">
      <p class="notice bad" data-stale="login" hidden>
        ${say('console.loginEnded')}
        <a href="${this.logins.loginPath(this.path(this.here))}">${say('console.signInAgain')}</a>
      </p>
      <p class="notice bad" data-stale="server slow" hidden>${say('console.serverSilent')}</p>
    </div>`;
  }

  show(section: Section, body: Html, status?: number): void {
    const { say } = this;
    const links = Object.entries(SECTIONS).map(
      ([path, title]) =>
        html`<a href="${this.path(`/console${path}`)}" aria-current="${path === section ? 'page' : 'false'}"
          >${say(title)}</a
        >`,
    );
    const user = bareUser(callers.get(this.request)?.user ?? '');
    this.pages.send(this.request, this.response, {
      title: say(SECTIONS[section]),
      header: html`<nav>${links}</nav>
        ${this.signOut(`${say('console.signOut')} (${user})`)}`,
      body: html`<h1>${say(SECTIONS[section])}</h1>
        ${this.outcome()}${body}`,
      scripts: ['console.js'],
      status,
    });
  }

  /** The page before a deletion, whose form is sent to its own route. Without `deletion`, the thing has gone. */
  askToDelete(section: Section, deletion: Deletion | undefined): void {
    const { say } = this;
    const back = `/console${section}`;
    if (!deletion) {
      const link = html`${say('console.goneAlready')} <a href="${this.path(back)}">${say('common.back')}</a>`;
      return this.show(section, notice(link, 'plain'), 404);
    }
    const content = confirmation(deletion.consequence, deletion.label, {
      label: say('common.cancel'),
      path: this.path(back),
    });
    this.show(section, card(deletion.question, this.form(this.request.path, content, '', back)));
  }
}

@Injectable()
export class ConsoleViews {
  constructor(
    private readonly pages: Pages,
    private readonly logins: Logins,
    private readonly shelf: FormShelf,
  ) {}

  async of(response: Response): Promise<ConsoleView> {
    const result = await this.submissionsOf(response).resultFor(response.req);
    return new ConsoleView(response, result, this.pages, this.logins);
  }

  /** Carries a form out and leads back to its page, or else to `route`. An outcome's `goTo` is a route too. */
  answer(
    response: Response,
    { route, at }: { route: string; at?: string },
    work: (form: JsonRecord, say: Say) => Promise<Outcome>,
  ): Promise<void> {
    const say = sayFor(response.req);
    const sent = textOf((response.req.body as JsonRecord).back);
    const back = this.pages.path(/^\/(?:console|approvals)[!-~]{0,4000}$/.test(sent) ? sent : route);
    return this.submissionsOf(response).answer(response, { back, at }, async (form) => {
      try {
        const outcome = await work(form, say);
        return { ...outcome, goTo: outcome.goTo && this.pages.path(outcome.goTo) };
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        return { tone: 'bad', text: say(`failure.${error.code}`), typed: form, details: { reason: error.message } };
      }
    });
  }

  private submissionsOf(response: Response): Submissions {
    return new Submissions(this.shelf, this.logins.browserKey(response.req, response));
  }
}
