import { Injectable } from '@nestjs/common';
import type { Request, Response } from 'express';
import { DateTime } from 'luxon';
import { callers } from '../auth/authentication.js';
import { Logins } from '../auth/login/logins.js';
import { languageOf, sayFor } from '../i18n/request-language.js';
import type { Say } from '../i18n/wording.js';
import { type Html, html } from '../pages/html.js';
import { Pages } from '../pages/pages.js';

const SECTIONS = {
  '': 'section.connect',
  '/home': 'section.home',
  '/automations': 'section.automations',
  '/access': 'section.access',
  '/activity': 'section.activity',
  '/upkeep': 'section.upkeep',
} as const;

export type Tone = 'good' | 'warn' | 'bad' | 'plain';

export const bareUser = (id: string): string => id.replace('system.user.', '');
export const badge = (text: string, tone: Tone = 'plain'): Html => html`<span class="badge ${tone}">${text}</span>`;
export const notice = (content: Html | string, tone: Tone): Html =>
  html`<p class="notice ${tone}" role="${tone === 'bad' ? 'alert' : 'status'}">${content}</p>`;
export const card = (title: string, content: Html): Html =>
  html`<section class="card">
    <h2>${title}</h2>
    ${content}
  </section>`;

/** On a phone each row becomes a block, and each cell shows its column's name. */
export function table(headings: string[], rows: (Html | string)[][], whenEmpty: string): Html {
  if (rows.length === 0) return html`<p class="muted">${whenEmpty}</p>`;
  return html`<table>
    <thead>
      <tr>
        ${headings.map((heading) => html`<th scope="col">${heading}</th>`)}
      </tr>
    </thead>
    <tbody>
      ${rows.map(
        (cells) =>
          html`<tr>
            ${cells.map((cell, column) => html`<td data-label="${headings[column]}">${cell}</td>`)}
          </tr>`,
      )}
    </tbody>
  </table>`;
}

/** What the console's pages need in order to answer one request. */
export class ConsoleView {
  readonly say: Say;

  constructor(
    readonly request: Request,
    private readonly response: Response,
    private readonly pages: Pages,
    private readonly logins: Logins,
  ) {
    this.say = sayFor(request);
  }

  path(route: string): string {
    return this.pages.path(route);
  }

  /** In the installation's time zone. */
  time(at: number | string | null): string {
    if (at === null) return '–';
    return DateTime.fromJSDate(new Date(at)).toFormat(this.say('format.dateTime'), {
      locale: languageOf(this.request),
    });
  }

  form(route: string, content: Html, style: string = 'inline'): Html {
    return html`<form method="post" action="${this.path(route)}" class="${style}">
      ${this.logins.csrfField(this.request, this.response)}${content}
    </form>`;
  }

  button(route: string, label: string, fields: Record<string, string> = {}, style: string = 'small'): Html {
    const hidden = Object.entries(fields).map(
      ([name, value]) => html`<input type="hidden" name="${name}" value="${value}" />`,
    );
    return this.form(route, html`${hidden}<button class="${style}">${label}</button>`);
  }

  copyable(text: string): Html {
    const { say } = this;
    return html`<div class="copyable">
      <pre tabindex="0"><code>${text}</code></pre>
      <button type="button" class="small" data-copied="${say('console.copied')}">${say('console.copy')}</button>
    </div>`;
  }

  show(section: keyof typeof SECTIONS, body: Html, status?: number): void {
    const { say } = this;
    const links = Object.entries(SECTIONS).map(
      ([path, title]) =>
        html`<a href="${this.path(`/console${path}`)}" aria-current="${path === section ? 'page' : 'false'}"
          >${say(title)}</a
        >`,
    );

    const signOut = this.button(
      '/logout',
      `${say('console.signOut')} (${bareUser(callers.get(this.request)?.user ?? '')})`,
    );
    const header = html`<nav>${links}</nav>
      ${signOut}`;
    this.pages.send(this.request, this.response, {
      title: say(SECTIONS[section]),
      header,
      body: html`<h1>${say(SECTIONS[section])}</h1>
        ${body}`,
      scripts: ['console.js'],
      status,
    });
  }

  goTo(route: string): void {
    this.response.redirect(303, this.path(route));
  }
}

@Injectable()
export class ConsoleViews {
  constructor(
    private readonly pages: Pages,
    private readonly logins: Logins,
  ) {}

  of(response: Response): ConsoleView {
    return new ConsoleView(response.req, response, this.pages, this.logins);
  }
}
