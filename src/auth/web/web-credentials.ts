import { Injectable, type OnModuleInit } from '@nestjs/common';
import { parseCookie } from 'cookie';
import type { Request } from 'express';
import { BASIC_SCOPES, SCOPES } from '../../access/caller.js';
import { hashOf } from '../../common/hash.js';
import { WebSessions, type WebToken } from '../../iobroker/web-sessions.js';
import { type Collection, Store } from '../../store/store.js';
import type { Identity, TokenVerifier } from '../identity.js';
import { Logins } from '../login/logins.js';
import { TokenVerifiers } from '../token-verifiers.js';
import { passwordCredential, type UserBinding, Users } from '../users.js';

/** By the hash of the token. web does not tie its tokens to a password, so that happens here at first use. */
const BINDINGS: Collection<UserBinding> = { name: 'web-tokens' };

type SessionRequest = Request & { session?: { passport?: { user?: string } } };

/** The tokens that web issues, and the people who are signed in to it. */
@Injectable()
export class WebCredentials implements TokenVerifier, OnModuleInit {
  constructor(
    private readonly sessions: WebSessions,
    private readonly store: Store,
    private readonly users: Users,
    private readonly verifiers: TokenVerifiers,
    private readonly logins: Logins,
  ) {}

  onModuleInit(): void {
    this.verifiers.add(this);
    this.logins.ofHost = (request): Promise<UserBinding | undefined> => this.personOf(request);
  }

  async verify(secret: string): Promise<Identity | string | undefined> {
    const token = await this.sessions.token(secret);
    if (!token) return undefined;
    const binding = await this.bindingOf(secret, token);
    if (!binding) return "The token's user is disabled or has a new password.";
    const named = SCOPES.filter((scope) => token.scope?.split(' ').includes(scope));
    return {
      caller: {
        user: binding.user,
        scopes: named.length > 0 ? named : BASIC_SCOPES,
        client: token.clientId ?? 'web token',
        credential: passwordCredential(binding),
      },
      audience: token.aud,
      isStillValid: async () => (await this.sessions.token(secret)) !== undefined && this.users.holds(binding),
    };
  }

  /** web keeps no grant that outlasts a token, so its callers name their password. */
  stillGrants(): Promise<undefined> {
    return Promise.resolve(undefined);
  }

  /** Not `request.user`: web also sets that for an assistant's token, and an assistant must not pass for its owner. */
  private async personOf(request: SessionRequest): Promise<UserBinding | undefined> {
    const secret = parseCookie(request.headers.cookie ?? '').access_token;
    const token = secret ? await this.sessions.token(secret) : undefined;
    if (secret && token) return token.clientId ? undefined : this.bindingOf(secret, token);
    const name = request.session?.passport?.user;
    return name ? this.users.bind(await this.users.idOf(name)) : undefined;
  }

  private async bindingOf(secret: string, token: WebToken): Promise<UserBinding | undefined> {
    const known = await this.store.get(BINDINGS, hashOf(secret));
    if (known) return (await this.users.holds(known)) ? known : undefined;
    const binding = await this.users.bind(await this.users.idOf(token.user));
    if (binding) await this.store.put(BINDINGS, hashOf(secret), binding, token.aExp);
    return binding;
  }
}
