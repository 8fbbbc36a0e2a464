import { Body, Controller, Get, Post, Query, Req, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { Request, Response } from 'express';
import { type JsonRecord, textOf } from '../../common/json.js';
import { sayFor } from '../../i18n/request-language.js';
import { html } from '../../pages/html.js';
import { hiddenFields } from '../../pages/kit/parts.js';
import { Pages } from '../../pages/pages.js';
import { Settings } from '../../settings/settings.js';
import { Authentication } from '../authentication.js';
import { cancelPathFor } from '../oauth/consent-paths.js';
import { Passwords } from '../passwords/passwords.js';
import { Refusal } from '../refusal.js';
import { Users } from '../users.js';
import { loginPage, type Problem, PROBLEMS } from './login-page.js';
import { type LoginQuery, Logins } from './logins.js';
import { localPath } from './way-back.js';

@ApiExcludeController()
@Authentication('none')
@Controller()
export class LoginController {
  constructor(
    private readonly settings: Settings,
    private readonly passwords: Passwords,
    private readonly logins: Logins,
    private readonly users: Users,
    private readonly pages: Pages,
  ) {}

  @Get('login')
  async show(@Req() request: Request, @Res() response: Response, @Query() query: JsonRecord): Promise<void> {
    const next = this.destination(query.next);
    const seconds = Math.ceil((Number(query.until) - Date.now()) / 1000);
    const named = Object.hasOwn(PROBLEMS, textOf(query.problem)) ? (query.problem as Problem) : undefined;
    const problem = named === 'throttled' && !(seconds > 0) ? undefined : named;
    const present = await this.logins.of(request);
    if (present && !problem && !query.switch) return response.redirect(303, next);
    if (problem === 'throttled') response.set('Retry-After', String(seconds));
    const { ssoIssuer, ssoLabel } = this.settings;
    const view = {
      next,
      paths: {
        login: this.pages.path('/login'),
        sso: `${this.pages.path('/sso/start')}?${new URLSearchParams({ next }).toString()}`,
        cancel: cancelPathFor(next),
      },
      csrfField: this.logins.csrfField(request, response),
      provider: ssoIssuer && (ssoLabel || URL.parse(ssoIssuer)?.hostname),
      problem,
      refusedName: named ? this.logins.noted(request, 'refused') : '',
      minutesToWait: Math.ceil(seconds / 60),
      isClickDropped: Boolean(query.dropped),
      signedInAs: present?.user.replace(/^system\.user\./, ''),
    };
    this.pages.send(request, response, loginPage(view, sayFor(request)));
  }

  @Post('login')
  async signIn(@Req() request: Request, @Res() response: Response, @Body() form: JsonRecord = {}): Promise<void> {
    const next = this.destination(form.next);
    const refusal = await this.attempt(request, response, form);
    if (!refusal) return response.redirect(303, next);
    this.logins.note(request, response, 'refused', textOf(form.username));
    response.redirect(303, this.logins.loginPath(next, form.dropped ? { ...refusal, dropped: '1' } : refusal));
  }

  @Post('logout')
  async signOut(@Req() request: Request, @Res() response: Response, @Body() form: JsonRecord = {}): Promise<void> {
    const next = this.destination(form.next);
    if (this.logins.isOwnForm(request)) await this.logins.end(request, response);
    else if (await this.logins.own(request)) throw this.stillSignedIn(request, response, next);
    response.redirect(303, this.logins.loginPath(next, { switch: '1' }));
  }

  /** Undefined once the person is signed in. */
  private async attempt(request: Request, response: Response, form: JsonRecord): Promise<LoginQuery | undefined> {
    const username = textOf(form.username);
    if (!this.logins.isOwnForm(request)) {
      // Signing in renews the cookie, which outdates the form of a second click or a second tab.
      const present = await this.logins.of(request);
      return present?.user === (await this.users.idOf(username)) ? undefined : { problem: 'staleForm' };
    }
    try {
      const binding = await this.passwords.check(username, textOf(form.password), request.ip ?? '');
      if (!binding) return { problem: 'wrongPassword' };
      await this.logins.start(request, response, binding);
      return undefined;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { problem: 'throttled', until: String(Date.now() + Number(error.headers['Retry-After']) * 1000) };
    }
  }

  private stillSignedIn(request: Request, response: Response, next: string): Refusal {
    const say = sayFor(request);
    const wayOut = html`<form method="post" action="${this.pages.path('/logout')}" class="actions">
      ${this.logins.csrfField(request, response)}${hiddenFields({ next })}
      <a class="button" href="${next}">${say('login.staySignedIn')}</a>
      <button class="primary">${say('login.signOut')}</button>
    </form>`;
    return new Refusal(403, 'invalid_request', say('login.stillSignedIn'), {}, wayOut);
  }

  private destination(next: unknown): string {
    return localPath(next, this.pages.path('/console'));
  }
}
