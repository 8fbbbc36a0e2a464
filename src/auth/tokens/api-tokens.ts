import { randomUUID } from 'node:crypto';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { type Scope, SCOPES } from '../../access/caller.js';
import { Failure } from '../../common/failure.js';
import { hashOf } from '../../common/hash.js';
import { LIMITS } from '../../common/limits.js';
import { quote } from '../../common/text.js';
import { parseTime } from '../../common/time.js';
import { type Collection, Store } from '../../store/store.js';
import type { Identity, TokenVerifier } from '../identity.js';
import { newSecret } from '../secrets.js';
import { TokenVerifiers } from '../token-verifiers.js';
import { type UserBinding, Users } from '../users.js';
import type { IssuedToken, NewToken, TokenChange, TokenInfo } from './token.dto.js';

export const API_TOKEN_PREFIX = 'iobmcp_';
const CREDENTIAL_PREFIX = 'token ';
const LAST_USE_PRECISION_MS = 60_000;

interface StoredToken extends UserBinding {
  id: string;
  name: string;
  scopes: Scope[];
  enabled: boolean;
  createdAt: number;
  expiresAt?: number;
  lastUsedAt?: number;
}

/** By the token's hash. */
const TOKENS: Collection<StoredToken> = { name: 'api-tokens' };

function expiryOf(typed: string | null | undefined): number | undefined {
  if (!typed) return undefined;
  const { at, end = at } = parseTime(typed);
  if (end > Date.now()) return end;
  throw new Failure(
    'invalid_argument',
    `expiresAt is ${quote(typed)}, which has passed.`,
    'Give a later time, such as +90d.',
  );
}

const isoOrNull = (ms: number | undefined): string | null => (ms === undefined ? null : new Date(ms).toISOString());
const inOrder = (scopes: readonly Scope[]): Scope[] => SCOPES.filter((scope) => scopes.includes(scope));

@Injectable()
export class ApiTokens implements TokenVerifier, OnModuleInit {
  constructor(
    private readonly store: Store,
    private readonly users: Users,
    private readonly verifiers: TokenVerifiers,
  ) {}

  onModuleInit(): void {
    this.verifiers.add(this);
  }

  async list(): Promise<TokenInfo[]> {
    const tokens = (await this.store.list(TOKENS)).map(([, token]) => token).sort((a, b) => a.createdAt - b.createdAt);
    return Promise.all(tokens.map((token) => this.describe(token)));
  }

  async isAnyIssued(): Promise<boolean> {
    return (await this.store.list(TOKENS, { limit: 1 })).length > 0;
  }

  /** The only time that the token itself is known. */
  async add({ name, user, scopes = ['read', 'control'], expiresAt }: NewToken, owner: string): Promise<IssuedToken> {
    const binding = await this.users.bind(user ? await this.users.idOf(user) : owner);
    if (!binding)
      throw new Failure(
        'invalid_argument',
        `There is no enabled ioBroker user ${quote(user)}.`,
        'Name one that exists.',
      );
    if ((await this.store.list(TOKENS)).length >= LIMITS.apiTokens) {
      throw new Failure('too_large', `There are ${LIMITS.apiTokens} tokens already.`, 'Remove some.');
    }
    const token = API_TOKEN_PREFIX + newSecret();
    const stored = {
      ...binding,
      id: randomUUID(),
      name,
      scopes: inOrder(scopes),
      enabled: true,
      createdAt: Date.now(),
      expiresAt: expiryOf(expiresAt),
    };
    await this.store.put(TOKENS, hashOf(token), stored);
    return Object.assign(await this.describe(stored), { token });
  }

  async change(id: string, { name, enabled, scopes, expiresAt }: TokenChange): Promise<TokenInfo> {
    const expiry = expiresAt === undefined ? {} : { expiresAt: expiryOf(expiresAt) };
    const changed = await this.store.update(TOKENS, await this.keyOf(id), (token) => ({
      ...token,
      name: name ?? token.name,
      enabled: enabled ?? token.enabled,
      scopes: inOrder(scopes ?? token.scopes),
      ...expiry,
    }));
    if (!changed) throw this.unknown(id);
    return this.describe(changed);
  }

  async remove(id: string): Promise<void> {
    await this.store.take(TOKENS, await this.keyOf(id));
  }

  async verify(secret: string): Promise<Identity | string | undefined> {
    const key = hashOf(secret);
    const token = secret.startsWith(API_TOKEN_PREFIX) ? await this.store.get(TOKENS, key) : undefined;
    if (!token) return undefined;
    const problem = await this.problemWith(token);
    if (problem) return problem;
    if (Date.now() - (token.lastUsedAt ?? 0) > LAST_USE_PRECISION_MS) {
      // A full disk must not lock out those who only read.
      await this.store.update(TOKENS, key, (present) => ({ ...present, lastUsedAt: Date.now() })).catch(() => {});
    }
    const credential = `${CREDENTIAL_PREFIX}${key} ${token.scopes.join()}`;
    return {
      caller: { user: token.user, scopes: token.scopes, client: token.name, credential },
      isStillValid: async () => (await this.stillGrants(credential)) === true,
    };
  }

  async stillGrants(credential: string): Promise<boolean | undefined> {
    if (!credential.startsWith(CREDENTIAL_PREFIX)) return undefined;
    const [, key = '', scopes = ''] = credential.split(' ');
    const token = await this.store.get(TOKENS, key);
    return (
      token !== undefined &&
      scopes.split(',').every((scope) => token.scopes.includes(scope as Scope)) &&
      !(await this.problemWith(token))
    );
  }

  private async problemWith(token: StoredToken): Promise<string | undefined> {
    if (!token.enabled) return 'The token is disabled.';
    if (token.expiresAt !== undefined && token.expiresAt <= Date.now()) return 'The token has expired.';
    return (await this.users.holds(token)) ? undefined : "The token's user is disabled or has changed their password.";
  }

  private async describe(token: StoredToken): Promise<TokenInfo> {
    const { id, name, user, scopes, enabled, createdAt, expiresAt, lastUsedAt } = token;
    const times = {
      createdAt: new Date(createdAt).toISOString(),
      expiresAt: isoOrNull(expiresAt),
      lastUsedAt: isoOrNull(lastUsedAt),
    };
    return { id, name, user, scopes, enabled, ...times, problem: (await this.problemWith(token)) ?? null };
  }

  private async keyOf(id: string): Promise<string> {
    const key = (await this.store.list(TOKENS)).find(([, token]) => token.id === id)?.[0];
    if (!key) throw this.unknown(id);
    return key;
  }

  private unknown(id: string): Failure {
    return new Failure('not_found', `There is no token ${quote(id)}.`, 'List the tokens for their ids.');
  }
}
