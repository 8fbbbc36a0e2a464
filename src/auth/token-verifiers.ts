import { Injectable } from '@nestjs/common';
import { Credentials } from '../access/credentials.js';
import type { Identity, TokenVerifier } from './identity.js';

/** Each kind of bearer token adds itself here when its module starts, so a kind that is off is never loaded. */
@Injectable()
export class TokenVerifiers {
  private readonly verifiers: TokenVerifier[] = [];

  constructor(credentials: Credentials) {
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
    return (await Promise.all(this.verifiers.map((verifier) => verifier.stillGrants(credential)))).includes(true);
  }
}
