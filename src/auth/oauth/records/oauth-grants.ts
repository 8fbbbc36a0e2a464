import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Scope } from '../../../access/caller.js';
import { Failure } from '../../../common/failure.js';
import { LIMITS } from '../../../common/limits.js';
import { quote } from '../../../common/text.js';
import { Settings } from '../../../settings/settings.js';
import { type Collection, Store } from '../../../store/store.js';
import { type UserBinding, Users } from '../../users.js';
import type { GrantInfo } from './oauth.dto.js';

const LAST_USE_PRECISION_MS = 60_000;

/** What one person allowed one client. */
interface Consent extends UserBinding {
  clientId: string;
  clientName: string;
  scopes: Scope[];
  resource: string;
}

export interface Grant extends Consent {
  id: string;
  createdAt: number;
  /** Not left to the store: moving its expiry takes a `put`, which could bring a revoked grant back. */
  expiresAt: number;
  lastUsedAt?: number;
}

const GRANTS: Collection<Grant> = { name: 'oauth-grants' };

const lastActive = ({ createdAt, lastUsedAt }: Grant): number => lastUsedAt ?? createdAt;

/** Codes and tokens count only while their grant stands, so deleting it ends them all at once. */
@Injectable()
export class OAuthGrants {
  constructor(
    private readonly store: Store,
    private readonly users: Users,
    private readonly settings: Settings,
  ) {}

  async list(): Promise<GrantInfo[]> {
    const grants = (await this.all()).filter(({ expiresAt }) => expiresAt > Date.now());
    return Promise.all(grants.sort((a, b) => a.createdAt - b.createdAt).map((grant) => this.describe(grant)));
  }

  async revoke(id: string): Promise<void> {
    if (!(await this.end(id)))
      throw new Failure('not_found', `There is no grant ${quote(id)}.`, 'List the grants for their ids.');
  }

  /** False if it had ended already. */
  async end(id: string): Promise<boolean> {
    return (await this.store.take(GRANTS, id)) !== undefined;
  }

  async endAllOf(clientId: string): Promise<void> {
    for (const grant of await this.all()) if (grant.clientId === clientId) await this.end(grant.id);
  }

  /** It lapses soon unless a refresh token is issued for it. */
  async add(consent: Consent): Promise<Grant> {
    const now = Date.now();
    const present = await this.all();
    const surplus = present
      .filter(
        ({ user, clientId, expiresAt }) => user === consent.user && clientId === consent.clientId && expiresAt > now,
      )
      .sort((a, b) => lastActive(b) - lastActive(a))
      .slice(LIMITS.oauthGrantsPerUserAndClient - 1);
    for (const { id } of [...surplus, ...present.filter(({ expiresAt }) => expiresAt <= now)]) await this.end(id);
    const grant = { ...consent, id: randomUUID(), createdAt: now, expiresAt: now + LIMITS.oauthSignInMs };
    await this.store.put(GRANTS, grant.id, grant);
    return grant;
  }

  /** Undefined for one that was revoked or no longer holds. */
  async standing(id: string): Promise<Grant | undefined> {
    const grant = await this.store.get(GRANTS, id);
    return grant && !(await this.problemWith(grant)) ? grant : undefined;
  }

  async extend(id: string, expiresAt: number): Promise<void> {
    await this.store.update(GRANTS, id, (grant) => ({ ...grant, expiresAt }));
  }

  async noteUse({ id, lastUsedAt = 0 }: Grant): Promise<void> {
    if (Date.now() - lastUsedAt < LAST_USE_PRECISION_MS) return;
    // A full disk must not lock out those who only read.
    await this.store.update(GRANTS, id, (grant) => ({ ...grant, lastUsedAt: Date.now() })).catch(() => {});
  }

  private async all(): Promise<Grant[]> {
    return (await this.store.list(GRANTS)).map(([, grant]) => grant);
  }

  private async problemWith(grant: Grant): Promise<string | undefined> {
    const { publicUrl } = this.settings;
    if (grant.expiresAt <= Date.now()) return 'The grant has expired.';
    if (publicUrl && new URL(publicUrl).origin !== new URL(grant.resource).origin)
      return `The grant is for ${grant.resource}, which is not this server's address.`;
    return (await this.users.holds(grant)) ? undefined : "The grant's user is disabled or has changed their password.";
  }

  private async describe(grant: Grant): Promise<GrantInfo> {
    const { id, clientId, clientName, user, scopes, createdAt, expiresAt, lastUsedAt } = grant;
    const times = {
      createdAt: new Date(createdAt).toISOString(),
      expiresAt: new Date(expiresAt).toISOString(),
      lastUsedAt: lastUsedAt ? new Date(lastUsedAt).toISOString() : null,
    };
    return { id, clientId, clientName, user, scopes, ...times, problem: (await this.problemWith(grant)) ?? null };
  }
}
