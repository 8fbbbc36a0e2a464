import { type CanActivate, type ExecutionContext, Injectable } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { Request, RequestHandler, Response } from 'express';
import { Access } from '../access/access.js';
import { BASIC_SCOPES, SCOPES } from '../access/caller.js';
import { sayFor } from '../i18n/request-language.js';
import { Pages } from '../pages/pages.js';
import { Settings } from '../settings/settings.js';
import { Authentication, callers, type Requirement } from './authentication.js';
import type { Identity } from './identity.js';
import { Logins } from './login/logins.js';
import { pageOfForm } from './login/way-back.js';
import { mayMeanApiToken } from './open-access.js';
import { OpenResponses } from './open-responses.js';
import { Refusal } from './refusal.js';
import { BasicStrategy, BearerStrategy, privatePassport, type Verdict } from './strategies.js';
import { NO_SIGN_IN } from './token-verifiers.js';
import { ApiTokens } from './tokens/api-tokens.js';
import { Urls } from './urls.js';
import { Users } from './users.js';

/** Stands before every route and turns what it declares, and what the request carries, into one Caller. */
@Injectable()
export class AuthGuard implements CanActivate {
  private readonly passport = privatePassport();

  constructor(
    private readonly reflector: Reflector,
    private readonly settings: Settings,
    private readonly access: Access,
    private readonly users: Users,
    private readonly urls: Urls,
    private readonly logins: Logins,
    private readonly tokens: ApiTokens,
    private readonly pages: Pages,
    private readonly open: OpenResponses,
    bearer: BearerStrategy,
    basic: BasicStrategy,
  ) {
    this.passport.use('bearer', bearer).use('basic', basic);
  }

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const requirement = this.reflector.getAllAndOverride<Requirement | undefined>(Authentication, [
      context.getHandler(),
      context.getClass(),
    ]);
    if (requirement === undefined || requirement === 'none') return requirement === 'none';
    const request = context.switchToHttp().getRequest<Request>();
    const response = context.switchToHttp().getResponse<Response>();
    const identity = await this.identify(requirement, request, response);
    callers.set(request, identity.caller);
    this.open.watch(response, identity);
    return true;
  }

  private async identify(requirement: Requirement, request: Request, response: Response): Promise<Identity> {
    if (requirement === 'login') return this.fromBrowser(request);
    if (requirement === 'client' && !this.settings.auth) return this.withoutSignIn(request);
    const identity = await this.fromHeader(request, response);
    const { caller } = identity;
    if (
      requirement === 'client' ||
      (this.access.isAccountAdministrator(caller.user) && BASIC_SCOPES.every((scope) => caller.scopes.includes(scope)))
    )
      return identity;
    throw new Refusal(
      403,
      'forbidden',
      "This needs an administrator's password, or a token of theirs with read, control and configure.",
    );
  }

  private async fromBrowser(request: Request): Promise<Identity> {
    const isPost = request.method !== 'GET' && request.method !== 'HEAD';
    const binding = await this.logins.of(request);
    if (!binding) {
      const Location = isPost
        ? this.logins.loginPath(pageOfForm(request, this.pages.path('')), { dropped: '1' })
        : this.logins.loginPath(this.pages.path(request.url));
      throw new Refusal(303, 'login_required', sayFor(request)('login.signInFirst'), { Location });
    }
    if (isPost) this.logins.checkForm(request);
    return {
      caller: { user: binding.user, scopes: SCOPES, client: 'browser' },
      isStillValid: () => this.users.holds(binding),
    };
  }

  /** An API token still names its client and keeps its limits, so a wrong one must not open every door instead. */
  private async withoutSignIn(request: Request): Promise<Identity> {
    const { authorization = '' } = request.headers;
    if (!(await mayMeanApiToken(authorization, () => this.tokens.isAnyIssued()))) return this.anonymous();
    const verdict = await this.tokens.verify(/^bearer (\S+)$/i.exec(authorization)?.[1] ?? '');
    if (typeof verdict === 'object') return verdict;
    throw this.invalid(
      request,
      verdict ??
        'The token is unknown or revoked. Sign-in is off: send "Bearer <API token>", or no Authorization header.',
    );
  }

  private anonymous(): Identity {
    const { defaultUser: user } = this.settings;
    return {
      caller: { user, scopes: SCOPES, client: 'no sign-in', credential: NO_SIGN_IN },
      isStillValid: async () => (await this.users.bind(user)) !== undefined,
    };
  }

  private async fromHeader(request: Request, response: Response): Promise<Identity> {
    const { authorization = '' } = request.headers;
    const scheme = /^(bearer|basic) \S+$/i.exec(authorization)?.[1]?.toLowerCase();
    if (!scheme) {
      const problem = authorization ? 'The Authorization header is malformed.' : 'The Authorization header is missing.';
      throw new Refusal(401, 'unauthorized', `${problem} Send "Bearer <token>".`, {
        'WWW-Authenticate': this.urls.challenge(request),
      });
    }
    // Strategies also look in the query and the body, where credentials end up in logs. They get the header alone.
    const headerOnly = { headers: { authorization }, ip: request.ip } as Request;
    let verdict = await new Promise<Verdict>((resolve, reject) => {
      const done = (error: Error | null, result?: Verdict | false): void =>
        error ? reject(error) : resolve(result || 'The credentials are malformed.');
      (this.passport.authenticate(scheme, { session: false }, done) as RequestHandler)(headerOnly, response, reject);
    });
    if (typeof verdict !== 'string' && verdict.audience && !this.urls.isEndpoint(request, verdict.audience))
      verdict = 'The token was issued for another resource.';
    if (typeof verdict !== 'string') return verdict;
    throw this.invalid(request, verdict);
  }

  private invalid(request: Request, reason: string): Refusal {
    const challenge = this.urls.challenge(request, { error: 'invalid_token', error_description: reason });
    return new Refusal(401, 'invalid_token', reason, { 'WWW-Authenticate': challenge });
  }
}
