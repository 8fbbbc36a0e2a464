import { Controller, Get, Query, Req, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { Request, Response } from 'express';
import { messageOf } from '../../common/failure.js';
import { LIMITS } from '../../common/limits.js';
import { quote } from '../../common/text.js';
import { sayFor } from '../../i18n/request-language.js';
import { Log } from '../../iobroker/log.js';
import { Pages } from '../../pages/pages.js';
import { Settings } from '../../settings/settings.js';
import { Store } from '../../store/store.js';
import { Authentication } from '../authentication.js';
import { localPath } from '../login/login.controller.js';
import { Logins } from '../login/logins.js';
import { networkOf } from '../passwords/password-throttle.js';
import { Refusal } from '../refusal.js';
import { Users } from '../users.js';
import { mappedUser } from './mapping.js';
import { SsoFlow } from './sso-flow.js';

@ApiExcludeController()
@Authentication('none')
@Controller('sso')
export class SsoController {
  constructor(
    private readonly settings: Settings,
    private readonly flow: SsoFlow,
    private readonly users: Users,
    private readonly logins: Logins,
    private readonly pages: Pages,
    private readonly store: Store,
    private readonly log: Log,
  ) {}

  @Get('start')
  async start(@Req() request: Request, @Res() response: Response, @Query('next') next: unknown): Promise<void> {
    const { count } = await this.store.count(`sso ${networkOf(request.ip ?? '')}`, 1, 60_000);
    if (count > LIMITS.ssoStartsPerMinute)
      throw new Refusal(429, 'too_many_requests', 'Too many sign-ins. Wait a minute.', { 'Retry-After': '60' });
    await this.flow
      .begin(request, response, localPath(next, this.pages.path('/console')))
      .catch((error: unknown) => this.fail(request, 502, error));
  }

  @Get('callback')
  async callback(@Req() request: Request, @Res() response: Response): Promise<void> {
    const { claims, next } = await this.flow
      .finish(request, response)
      .catch((error: unknown) => this.fail(request, 400, error));
    const user = mappedUser(claims, this.settings.ssoMappings);
    const binding = user && (await this.users.bind(await this.users.idOf(user)));
    if (!binding) {
      const reason = user ? `${user} does not exist or is disabled` : 'no row of ssoMappings fits';
      this.log.write('info', `Single sign-on refused ${quote(claims.email ?? claims.sub)}: ${reason}.`);
      throw new Refusal(403, 'access_denied', sayFor(request)('login.noAccess'));
    }
    await this.logins.start(request, response, binding);
    response.redirect(303, next);
  }

  private fail(request: Request, status: number, error: unknown): never {
    this.log.write('warn', `Single sign-on failed: ${messageOf(error).slice(0, 300)}`);
    throw new Refusal(status, 'sso_failed', sayFor(request)('login.ssoFailed'));
  }
}
