import { timingSafeEqual } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { parseCookie } from 'cookie';
import type { CookieOptions, Request, Response } from 'express';
import { hashOf } from '../../common/hash.js';
import { isRecord, textOf } from '../../common/json.js';
import { LIMITS } from '../../common/limits.js';
import { sayFor } from '../../i18n/request-language.js';
import { type Html, html } from '../../pages/html.js';
import { Pages } from '../../pages/pages.js';
import { type Collection, Store } from '../../store/store.js';
import { Refusal } from '../refusal.js';
import { newSecret } from '../secrets.js';
import { Urls } from '../urls.js';
import { type UserBinding, Users } from '../users.js';
import type { Problem } from './login-page.js';
import { pageOfForm } from './way-back.js';

/** By the hash of the cookie. */
const LOGINS: Collection<UserBinding> = { name: 'logins' };

/**
 * What the login page is told through cookies, and for how long.
 * - `refused`: the name that a sign-in failed for. In the address it would reach logs, as would a password typed there
 * - `switching`: the person has signed out or was refused, so the single sign-on provider must ask who they are
 */
const NOTES = { refused: LIMITS.formResultMs, switching: 30 * 24 * 60 * 60_000 };
const LONGEST_NOTE = 200;

export type LoginQuery = {
  problem?: Problem;
  /** When the throttle opens again, in ms since 1970. */
  until?: string;
  /** A form was posted without a login, and was not carried out. */
  dropped?: '1';
  /** Shows the form also to someone who is signed in, as they still are inside web. */
  switch?: '1';
};

const keyOf = (cookie: string): string => hashOf(`form ${cookie}`);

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
    return (await this.own(request)) ?? this.ofHost?.(request);
  }

  /** The login that was made on our page, and that signing out ends. */
  async own(request: Request): Promise<UserBinding | undefined> {
    const secret = this.cookieOf(request);
    const binding = secret ? await this.store.get(LOGINS, hashOf(secret)) : undefined;
    return binding && (await this.users.holds(binding)) ? binding : undefined;
  }

  /** A new cookie, so that one planted before the sign-in is worth nothing. */
  async start(request: Request, response: Response, binding: UserBinding): Promise<void> {
    await this.store.put(LOGINS, hashOf(this.issueCookie(request, response)), binding, Date.now() + LIMITS.loginMs);
    for (const name of ['refused', 'switching'] as const) this.note(request, response, name, '');
  }

  async end(request: Request, response: Response): Promise<void> {
    await this.store.take(LOGINS, hashOf(this.cookieOf(request) ?? ''));
    response.clearCookie(this.nameFor(request), this.optionsFor(request));
    this.note(request, response, 'switching', '1');
  }

  note(request: Request, response: Response, name: keyof typeof NOTES, text: string): void {
    const [cookie, options] = [`${this.nameFor(request)}_${name}`, this.optionsFor(request)];
    const whole = Array.from(text).slice(0, LONGEST_NOTE).join('');
    if (text) response.cookie(cookie, whole, { ...options, maxAge: NOTES[name] });
    else if (this.noted(request, name)) response.clearCookie(cookie, options);
  }

  noted(request: Request, name: keyof typeof NOTES): string {
    return parseCookie(request.headers.cookie ?? '')[`${this.nameFor(request)}_${name}`] ?? '';
  }

  /** A value that only this browser can know, and that pages may hold. */
  browserKey(request: Request, response: Response): string {
    return keyOf(this.cookieOf(request) ?? this.issueCookie(request, response));
  }

  /** Belongs in every form. */
  csrfField(request: Request, response: Response): Html {
    return html`<input type="hidden" name="csrf" value="${this.browserKey(request, response)}" />`;
  }

  isOwnForm(request: Request): boolean {
    const secret = this.cookieOf(request);
    const sent = isRecord(request.body) ? textOf(request.body.csrf) : '';
    return secret !== undefined && timingSafeEqual(Buffer.from(hashOf(sent)), Buffer.from(hashOf(keyOf(secret))));
  }

  checkForm(request: Request): void {
    if (this.isOwnForm(request)) return;
    const say = sayFor(request);
    const wayOut = html`<p class="actions">
      <a class="button" href="${pageOfForm(request, this.pages.path(''))}">${say('login.openPageAgain')}</a>
    </p>`;
    throw new Refusal(403, 'invalid_request', say('login.formOutdated'), {}, wayOut);
  }

  /** Where to send a browser that must sign in first. */
  loginPath(next: string, more: LoginQuery = {}): string {
    return `${this.pages.path('/login')}?${new URLSearchParams({ next, ...more }).toString()}`;
  }

  private cookieOf(request: Request): string | undefined {
    return this.issued.get(request) ?? (parseCookie(request.headers.cookie ?? '')[this.nameFor(request)] || undefined);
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
