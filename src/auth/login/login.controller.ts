import { Body, Controller, Get, Post, Query, Req, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { Request, Response } from 'express';
import { type JsonRecord, textOf } from '../../common/json.js';
import { sayFor } from '../../i18n/request-language.js';
import { html } from '../../pages/html.js';
import { Pages } from '../../pages/pages.js';
import { Settings } from '../../settings/settings.js';
import { Authentication } from '../authentication.js';
import { Passwords } from '../passwords/passwords.js';
import { Refusal } from '../refusal.js';
import { Logins } from './logins.js';

interface Attempt {
  next: string;
  username?: string;
  problem?: string;
  status?: number;
}

/** Only a path on this server, or the sign-in would send people on to any site. */
export function localPath(next: unknown, fallback: string): string {
  return /^\/(?![/\\])[!-~]{0,2000}$/.test(textOf(next)) ? textOf(next) : fallback;
}

@ApiExcludeController()
@Authentication('none')
@Controller()
export class LoginController {
  constructor(
    private readonly settings: Settings,
    private readonly passwords: Passwords,
    private readonly logins: Logins,
    private readonly pages: Pages,
  ) {}

  @Get('login')
  async show(@Req() request: Request, @Res() response: Response, @Query('next') next: unknown): Promise<void> {
    if (await this.logins.ofHost?.(request)) return response.redirect(303, this.destination(next));
    this.render(request, response, { next: this.destination(next) });
  }

  @Post('login')
  async signIn(@Req() request: Request, @Res() response: Response, @Body() form: JsonRecord = {}): Promise<void> {
    this.logins.checkForm(request, response);
    const say = sayFor(request);
    const attempt = { next: this.destination(form.next), username: textOf(form.username) };
    try {
      const binding = await this.passwords.check(attempt.username, textOf(form.password), request.ip ?? '');
      if (!binding) {
        return this.render(request, response, {
          ...attempt,
          status: 403,
          problem: say('login.userNamePasswordWrong'),
        });
      }
      await this.logins.start(request, response, binding);
      response.redirect(303, attempt.next);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const minutes = Math.ceil(Number(error.headers['Retry-After']) / 60);
      const problem = say('login.tooManyWrongPasswords', { minutes });
      this.render(request, response.set(error.headers), { ...attempt, status: error.getStatus(), problem });
    }
  }

  @Post('logout')
  async signOut(@Req() request: Request, @Res() response: Response, @Body() form: JsonRecord = {}): Promise<void> {
    this.logins.checkForm(request, response);
    await this.logins.end(request, response);
    response.redirect(303, this.logins.loginPath(this.destination(form.next)));
  }

  private destination(next: unknown): string {
    return localPath(next, this.pages.path('/console'));
  }

  private render(request: Request, response: Response, { next, username, problem, status }: Attempt): void {
    const say = sayFor(request);
    const { ssoIssuer, ssoLabel } = this.settings;
    const provider = ssoLabel || URL.parse(ssoIssuer)?.hostname;
    const ssoLink = `${this.pages.path('/sso/start')}?${new URLSearchParams({ next }).toString()}`;
    const body = html`
      ${problem && html`<p class="notice bad" role="alert">${problem}</p>`}
      ${
        ssoIssuer &&
        html`<div class="actions">
            <a class="button" href="${ssoLink}">${say('login.continueWithProvider', { provider })}</a>
          </div>
          <p class="divider">${say('login.or')}</p>`
      }
      <form method="post" action="${this.pages.path('/login')}">
        ${this.logins.csrfField(request, response)}
        <input type="hidden" name="next" value="${next}" />
        <label
          >${say('login.iobrokerUser')}<input
            name="username"
            value="${username}"
            autocomplete="username"
            autocapitalize="none"
            required
            autofocus
        /></label>
        <label
          >${say('login.password')}<input name="password" type="password" autocomplete="current-password" required
        /></label>
        <div class="actions"><button class="primary">${say('login.signIn')}</button></div>
      </form>
    `;
    this.pages.send(request, response, { title: say('login.signIn'), body, status, leavesSite: true });
  }
}
