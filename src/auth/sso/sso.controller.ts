import { Controller, Get, Query, Req, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { Request, Response } from 'express';
import { messageOf } from '../../common/failure.js';
import { type JsonRecord, textOf } from '../../common/json.js';
import { LIMITS } from '../../common/limits.js';
import { quote } from '../../common/text.js';
import { Log } from '../../iobroker/log.js';
import { Pages } from '../../pages/pages.js';
import { Settings } from '../../settings/settings.js';
import { Store } from '../../store/store.js';
import { Authentication } from '../authentication.js';
import type { Problem } from '../login/login-page.js';
import { Logins } from '../login/logins.js';
import { localPath } from '../login/way-back.js';
import { networkOf } from '../passwords/password-throttle.js';
import { Urls } from '../urls.js';
import { Users } from '../users.js';
import { mappedUser } from './mapping.js';
import { SsoFlow } from './sso-flow.js';

/** Whatever goes wrong leads back to the login page, which has the other ways on. */
@ApiExcludeController()
@Authentication('none')
@Controller('sso')
export class SsoController {
  constructor(
    private readonly settings: Settings,
    private readonly flow: SsoFlow,
    private readonly users: Users,
    private readonly logins: Logins,
    private readonly urls: Urls,
    private readonly pages: Pages,
    private readonly store: Store,
    private readonly log: Log,
  ) {}

  @Get('start')
  async start(@Req() request: Request, @Res() response: Response, @Query() query: JsonRecord): Promise<void> {
    const next = localPath(query.next, this.pages.path('/console'));
    const asksWho = Boolean(query.ask || this.logins.noted(request, 'switching'));
    const origin = this.urls.origin(request);
    // The provider returns to the public address, and a cookie from another would not be there. `moved` ends the
    // matter behind a proxy that does not pass the address on.
    if (!query.moved && origin !== `${request.protocol}://${request.host}`) {
      const there = new URLSearchParams({ next, moved: '1', ...(asksWho && { ask: '1' }) });
      return response.redirect(303, `${origin}${this.pages.path('/sso/start')}?${there.toString()}`);
    }
    const { count } = await this.store.count(`sso ${networkOf(request.ip ?? '')}`, 1, 60_000);
    if (count > LIMITS.ssoStartsPerMinute) return this.backToLogin(response, next, 'busy');
    await this.flow
      .begin(request, response, { next, asksWho })
      .catch((error: unknown) => this.fail(response, next, 'ssoUnreachable', error));
  }

  @Get('callback')
  async callback(@Req() request: Request, @Res() response: Response): Promise<void> {
    const next = (await this.flow.destinationOf(request)) ?? this.pages.path('/console');
    const claims = await this.flow
      .finish(request, response)
      .catch((error: unknown) => this.fail(response, next, 'ssoFailed', error));
    if (!claims) return;
    const user = mappedUser(claims, this.settings.ssoMappings);
    const binding = user && (await this.users.bind(await this.users.idOf(user)));
    if (binding) {
      await this.logins.start(request, response, binding);
      return response.redirect(303, next);
    }
    const account = textOf(claims.email ?? claims.preferred_username ?? claims.sub);
    const reason = user ? `${user} does not exist or is disabled` : 'no row of ssoMappings fits';
    this.log.write('info', `Single sign-on refused ${quote(account)}: ${reason}.`);
    this.backToLogin(response, next, 'noAccess', account);
  }

  private fail(response: Response, next: string, problem: Problem, error: unknown): undefined {
    this.log.write('warn', `Single sign-on failed: ${messageOf(error).slice(0, 300)}`);
    this.backToLogin(response, next, problem);
  }

  private backToLogin(response: Response, next: string, problem: Problem, account: string = ''): void {
    this.logins.note(response.req, response, 'refused', account);
    // The provider itself may have refused the account, and would do so again.
    if (problem === 'noAccess' || response.req.query.error) this.logins.note(response.req, response, 'switching', '1');
    response.redirect(303, this.logins.loginPath(next, { problem }));
  }
}
