import { Injectable } from '@nestjs/common';
import type { Request, RequestHandler, Response } from 'express';
import OAuth2Strategy from 'passport-oauth2';
import { withDeadline } from '../../common/deadline.js';
import { hashOf } from '../../common/hash.js';
import { type JsonRecord, textOf } from '../../common/json.js';
import { LIMITS } from '../../common/limits.js';
import { Pages } from '../../pages/pages.js';
import { Settings } from '../../settings/settings.js';
import { type Collection, Store } from '../../store/store.js';
import { Logins } from '../login/logins.js';
import { newSecret } from '../secrets.js';
import { privatePassport } from '../strategies.js';
import { Urls } from '../urls.js';
import { SsoProvider } from './provider.js';

const ATTEMPT_MS = 10 * 60_000;

/** By the hash of `state` and of the browser that began it, so that no other browser can finish it. */
const ATTEMPTS: Collection<{ verifier: string }> = { name: 'sso-attempts' };
/** By the hash of `state` alone. It outlasts its attempt, so that a new try after any failure leads to the same page. */
const DESTINATIONS: Collection<string> = { name: 'sso-destinations' };

interface Departure {
  next: string;
  /** The provider must not pick the account that is still signed in there. */
  asksWho: boolean;
}

type Done<T> = (error: Error | null, result?: T | false) => void;

/** The authorization code flow with state and PKCE, as a client of the company's provider. */
@Injectable()
export class SsoFlow {
  constructor(
    private readonly settings: Settings,
    private readonly provider: SsoProvider,
    private readonly store: Store,
    private readonly logins: Logins,
    private readonly urls: Urls,
    private readonly pages: Pages,
  ) {}

  /** Answers with the redirect to the provider. */
  async begin(request: Request, response: Response, { next, asksWho }: Departure): Promise<void> {
    const strategy = await this.strategy(request, response, next);
    const { promptForAccount: prompt } = await this.provider.endpoints();
    strategy.authorizationParams = (): object => (asksWho ? { prompt } : {});
    await new Promise((resolve, reject) => {
      response.once('close', resolve);
      (privatePassport().authenticate(strategy, { session: false }) as RequestHandler)(
        { query: {} } as Request,
        response,
        reject,
      );
    });
  }

  destinationOf({ query }: Request): Promise<string | undefined> {
    return this.store.get(DESTINATIONS, hashOf(textOf(query.state)));
  }

  /** Resolves to the person's claims. */
  async finish(request: Request, response: Response): Promise<JsonRecord> {
    const { code, error, iss } = request.query;
    if (error || !textOf(code)) throw new Error(`the provider answered ${textOf(error) || 'without a code'}`);
    if (iss && iss !== (await this.provider.endpoints()).issuer)
      throw new Error('the answer came from another provider');
    const strategy = await this.strategy(request, response, '');
    const arrival = new Promise<JsonRecord>((resolve, reject) => {
      const done: Done<JsonRecord> = (failure, claims) =>
        claims ? resolve(claims) : reject(failure ?? new Error('it has expired, or began in another browser'));
      (privatePassport().authenticate(strategy, { session: false }, done) as RequestHandler)(request, response, reject);
    });
    return withDeadline(arrival, 2 * LIMITS.databaseCallMs, () => new Error('the provider did not answer'));
  }

  private async strategy(request: Request, response: Response, next: string): Promise<OAuth2Strategy> {
    const { authorization, token } = await this.provider.endpoints();
    const browser = this.logins.browserKey(request, response);
    const keyOf = (state: unknown): string => hashOf(`${browser} ${textOf(state)}`);
    // passport-oauth2 tells its hooks apart by how many parameters they declare.
    const store = {
      store: (_request: Request, verifier: string, _state: unknown, _meta: unknown, done: Done<string>): void => {
        const state = newSecret();
        Promise.all([
          this.store.put(ATTEMPTS, keyOf(state), { verifier }, Date.now() + ATTEMPT_MS),
          this.store.put(DESTINATIONS, hashOf(state), next, Date.now() + 6 * ATTEMPT_MS),
        ]).then(() => done(null, state), done);
      },
      verify: (_request: Request, state: unknown, done: Done<string>): void => {
        this.store.take(ATTEMPTS, keyOf(state)).then((attempt) => done(null, attempt?.verifier ?? false), done);
      },
    };
    const verify = (
      accessToken: string,
      _refresh: string,
      answer: JsonRecord,
      _profile: unknown,
      done: OAuth2Strategy.VerifyCallback,
    ): void => {
      this.provider.claimsOf(textOf(answer.id_token), accessToken).then((claims) => done(null, claims), done);
    };
    const options: OAuth2Strategy.StrategyOptions = {
      authorizationURL: authorization,
      tokenURL: token,
      clientID: this.settings.ssoClientId,
      clientSecret: this.settings.ssoClientSecret,
      callbackURL: this.urls.origin(request) + this.pages.path('/sso/callback'),
      scope: [...new Set(['openid', ...this.settings.ssoScope.split(/[\s,]+/)])],
      state: true,
      pkce: true,
      store: store as unknown as OAuth2Strategy.StateStore,
    };
    return new OAuth2Strategy(options, verify);
  }
}
