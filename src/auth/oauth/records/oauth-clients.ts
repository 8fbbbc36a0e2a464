import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Failure } from '../../../common/failure.js';
import { hashOf } from '../../../common/hash.js';
import { LIMITS } from '../../../common/limits.js';
import { abbreviate, quote } from '../../../common/text.js';
import { type Collection, Store } from '../../../store/store.js';
import { newSecret } from '../../secrets.js';
import { LegacyClients } from './legacy-clients.js';
import { OAuthGrants } from './oauth-grants.js';
import type { ClientInfo, ClientSource, IssuedClient, NewClient } from './oauth.dto.js';
import { checkRedirectUris } from './redirect-uris.js';

interface StoredClient {
  id: string;
  name: string;
  redirectUris: string[];
  source: ClientSource;
  createdAt: number;
  secretHash?: string;
  /** It registered itself and no signed-in person has met it yet. Only these make room for new ones. */
  isUnused?: boolean;
}

const CLIENTS: Collection<StoredClient> = { name: 'oauth-clients' };
/** The ids of removed clients of 1.1.7, whose objects still exist. */
const REMOVED: Collection<true> = { name: 'oauth-removed-clients' };

/** A client chooses its own name, so characters that are invisible or turn the text around are dropped. */
export function displayName(name: string): string {
  return abbreviate(name.replace(/[\p{C}\s]+/gu, ' ').trim(), 100) || 'Unnamed client';
}

function describe({ id, name, redirectUris, source, createdAt, secretHash }: StoredClient): ClientInfo {
  const confidential = secretHash !== undefined;
  return { id, name, redirectUris, confidential, source, createdAt: new Date(createdAt).toISOString() };
}

@Injectable()
export class OAuthClients {
  private takeover?: Promise<void>;

  constructor(
    private readonly store: Store,
    private readonly grants: OAuthGrants,
    private readonly legacy: LegacyClients,
  ) {}

  async list(): Promise<ClientInfo[]> {
    return (await this.oldestFirst()).map(describe);
  }

  /** The only time that the secret is known. */
  async add(
    { name, redirectUris, confidential }: NewClient,
    source: ClientSource = 'administrator',
  ): Promise<IssuedClient> {
    const secret = confidential === false ? undefined : newSecret();
    const client = {
      id: randomBytes(16).toString('hex'),
      name: displayName(name),
      redirectUris: checkRedirectUris(redirectUris),
      source,
      createdAt: Date.now(),
      secretHash: secret && hashOf(secret),
      isUnused: source === 'self-registered',
    };
    if (client.isUnused) await this.makeRoom();
    await this.store.put(CLIENTS, client.id, client);
    return Object.assign(describe(client), { secret });
  }

  /** Also ends its grants. */
  async remove(id: string): Promise<void> {
    const client = await this.find(id);
    if (!client) throw new Failure('not_found', `There is no client ${quote(id)}.`, 'List the clients for their ids.');
    if (client.source === '1.1.7') await this.store.put(REMOVED, id, true);
    await this.grants.endAllOf(id);
    await this.store.take(CLIENTS, id);
  }

  async find(id: string): Promise<StoredClient | undefined> {
    await this.takenOver();
    return this.store.get(CLIENTS, id);
  }

  async keep(id: string): Promise<void> {
    await this.store.update(CLIENTS, id, (client) => (client.isUnused ? { ...client, isUnused: false } : undefined));
  }

  private async makeRoom(): Promise<void> {
    const unused = (await this.oldestFirst()).filter(({ isUnused }) => isUnused);
    for (const { id } of unused.slice(0, 1 - LIMITS.oauthUnusedClients)) {
      const taken = await this.store.take(CLIENTS, id);
      // Someone began to use it since it was listed.
      if (taken && !taken.isUnused) await this.store.put(CLIENTS, id, taken);
    }
  }

  private async oldestFirst(): Promise<StoredClient[]> {
    await this.takenOver();
    return (await this.store.list(CLIENTS)).map(([, client]) => client).sort((a, b) => a.createdAt - b.createdAt);
  }

  /** At first use and not at the start, which would have to wait for every object to load. */
  private takenOver(): Promise<void> {
    return (this.takeover ??= this.takeOver().catch((error: unknown) => {
      this.takeover = undefined;
      throw error;
    }));
  }

  private async takeOver(): Promise<void> {
    for (const client of await this.legacy.list()) {
      if ((await this.store.get(CLIENTS, client.id)) || (await this.store.get(REMOVED, client.id))) continue;
      await this.store.put(CLIENTS, client.id, { ...client, name: displayName(client.name), source: '1.1.7' });
    }
  }
}
