import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { Identity, TokenVerifier } from '../../identity.js';
import { TokenVerifiers } from '../../token-verifiers.js';
import { OAuthGrants } from '../records/oauth-grants.js';
import { knownScopes } from './parameters.js';
import { ProviderStorage } from './provider-storage.js';

const CREDENTIAL_PREFIX = 'grant ';

@Injectable()
export class AccessTokens implements TokenVerifier, OnModuleInit {
  constructor(
    private readonly storage: ProviderStorage,
    private readonly grants: OAuthGrants,
    private readonly verifiers: TokenVerifiers,
  ) {}

  onModuleInit(): void {
    this.verifiers.add(this);
  }

  async verify(secret: string): Promise<Identity | undefined> {
    const token = await this.storage.find('AccessToken', secret);
    const grant = token?.grantId ? await this.grants.standing(token.grantId) : undefined;
    if (!grant || token?.aud !== grant.resource) return undefined;
    await this.grants.noteUse(grant);
    const credential = CREDENTIAL_PREFIX + grant.id;
    return {
      caller: { user: grant.user, scopes: knownScopes(token.scope), client: grant.clientName, credential },
      // A stream follows the grant, so that it need not be opened anew with each hour's token.
      isStillValid: async () => (await this.stillGrants(credential)) === true,
    };
  }

  async stillGrants(credential: string): Promise<boolean | undefined> {
    if (!credential.startsWith(CREDENTIAL_PREFIX)) return undefined;
    return (await this.grants.standing(credential.slice(CREDENTIAL_PREFIX.length))) !== undefined;
  }
}
