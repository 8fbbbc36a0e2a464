import { timingSafeEqual } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { parseCookie } from 'cookie';
import type { CookieOptions, Request, Response } from 'express';
import { hashOf } from '../../common/hash.js';
import { isRecord, textOf } from '../../common/json.js';
import { LIMITS } from '../../common/limits.js';
import { type Html, html } from '../../pages/html.js';
import { Pages } from '../../pages/pages.js';
import { type Collection, Store } from '../../store/store.js';
import { Refusal } from '../refusal.js';
import { newSecret } from '../secrets.js';
import { Urls } from '../urls.js';
import { type UserBinding, Users } from '../users.js';

/** By the hash of the cookie. */
const LOGINS: Collection<UserBinding> = { name: 'logins' };

/** People who are signed in through a browser, and the protection of the forms that they post. */
@Injectable()
export class Logins {
  /** Inside web: the person who is signed in there. */
  ofHost?: (request: Request) => Promise<UserBinding | undefined>;
  private readonly issued = new WeakMap<Request, string>();

  constructor(
    private readonly store: Store,
    private readonly users: Users,
    private readonly urls: Urls,
    private readonly pages: Pages,
  ) {}

  async of(request: Request): Promise<UserBinding | undefined> {
    const secret = this.cookieOf(request);
    const binding = secret ? await this.store.get(LOGINS, hashOf(secret)) : undefined;
    return binding && (await this.users.holds(binding)) ? binding : this.ofHost?.(request);
  }

  /** A new cookie, so that one planted before the sign-in is worth nothing. */
  async start(request: Request, response: Response, binding: UserBinding): Promise<void> {
    await this.store.put(LOGINS, hashOf(this.issueCookie(request, response)), binding, Date.now() + LIMITS.loginMs);
  }

  async end(request: Request, response: Response): Promise<void> {
    await this.store.take(LOGINS, hashOf(this.cookieOf(request) ?? ''));
    response.clearCookie(this.nameFor(request), this.optionsFor(request));
  }

  /** A value that only this browser can know, and that pages may hold. */
  browserKey(request: Request, response: Response): string {
    return hashOf(`form ${this.cookieOf(request) ?? this.issueCookie(request, response)}`);
  }

  /** Belongs in every form. */
  csrfField(request: Request, response: Response): Html {
    return html`<input type="hidden" name="csrf" value="${this.browserKey(request, response)}" />`;
  }

  checkForm(request: Request, response: Response): void {
    const sent = isRecord(request.body) ? textOf(request.body.csrf) : '';
    if (timingSafeEqual(Buffer.from(hashOf(sent)), Buffer.from(hashOf(this.browserKey(request, response))))) return;
    throw new Refusal(
      403,
      'invalid_request',
      'The form has expired or came from another site. Go back and reload the page.',
    );
  }

  /** Where to send a browser that must sign in first. */
  loginPath(next: string): string {
    return `${this.pages.path('/login')}?${new URLSearchParams({ next }).toString()}`;
  }

  private cookieOf(request: Request): string | undefined {
    return this.issued.get(request) ?? parseCookie(request.headers.cookie ?? '')[this.nameFor(request)];
  }

  private issueCookie(request: Request, response: Response): string {
    const secret = newSecret();
    this.issued.set(request, secret);
    response.cookie(this.nameFor(request), secret, this.optionsFor(request));
    return secret;
  }

  /** Cookies ignore the port, so two servers on one host need different names. */
  private nameFor(request: Request): string {
    return `iobroker_mcp${URL.parse(this.urls.origin(request))?.port ?? ''}`;
  }

  private optionsFor(request: Request): CookieOptions {
    // An owner may open the console over plain HTTP at home although the public address has HTTPS.
    const isPublicHost = URL.parse(this.urls.origin(request))?.host === request.host;
    const secure = request.secure || (isPublicHost && this.urls.origin(request).startsWith('https:'));
    return { httpOnly: true, sameSite: 'lax', secure, path: this.pages.path('/') };
  }
}
