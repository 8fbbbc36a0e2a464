import { Injectable } from '@nestjs/common';
import { Credentials } from '../access/credentials.js';
import { Settings } from '../settings/settings.js';
import type { Identity, TokenVerifier } from './identity.js';
import { Users } from './users.js';

/** The credential of a caller who was let in because sign-in was off. */
export const NO_SIGN_IN = 'open';

/** Each kind of bearer token adds itself here when its module starts, so a kind that is off is never loaded. */
@Injectable()
export class TokenVerifiers {
  private readonly verifiers: TokenVerifier[] = [];

  constructor(
    private readonly settings: Settings,
    private readonly users: Users,
    credentials: Credentials,
  ) {
    credentials.checkWith((credential) => this.stillGrants(credential));
  }

  add(verifier: TokenVerifier): void {
    this.verifiers.push(verifier);
  }

  async verify(token: string): Promise<Identity | string> {
    for (const verifier of this.verifiers) {
      const verdict = await verifier.verify(token);
      if (verdict) return verdict;
    }
    return 'The token is unknown, expired or revoked.';
  }

  async stillGrants(credential: string): Promise<boolean> {
    if (credential === NO_SIGN_IN) return !this.settings.auth;
    return (
      await Promise.all([this.users, ...this.verifiers].map((verifier) => verifier.stillGrants(credential)))
    ).includes(true);
  }
}
