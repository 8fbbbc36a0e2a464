import { Injectable } from '@nestjs/common';
import type { Request, Response } from 'express';
import { isRecord, type JsonRecord, textOf } from '../../../common/json.js';
import { LIMITS } from '../../../common/limits.js';
import { OAuthGrants } from '../records/oauth-grants.js';
import { ProviderStorage } from './provider-storage.js';
import { Providers } from './providers.js';
import { Repeats } from './repeats.js';

/** With the Authorization header, all by which a request proves its right to the tokens. */
const PROOF = ['grant_type', 'client_id', 'client_secret', 'code', 'code_verifier', 'redirect_uri', 'refresh_token'];

/**
 * Trades a code or a refresh token. A client that repeats a refresh, from a second window or after a lost answer, gets
 * the very same tokens for a short while. Any other reuse reaches the provider, which ends the grant.
 */
@Injectable()
export class TokenExchange {
  constructor(
    private readonly providers: Providers,
    private readonly storage: ProviderStorage,
    private readonly grants: OAuthGrants,
    private readonly repeats: Repeats,
  ) {}

  async trade(request: Request, response: Response, form: URLSearchParams): Promise<void> {
    const isRefresh = form.get('grant_type') === 'refresh_token';
    const secret = form.get(isRefresh ? 'refresh_token' : 'code') ?? '';
    const key = JSON.stringify([request.headers.authorization, ...PROOF.map((name) => form.getAll(name))]);
    await this.repeats.inTurn(secret, async () => {
      const earlier = await this.repeats.recall<JsonRecord>(key);
      if (earlier && (await this.isCurrent(earlier))) return void response.status(200).json(earlier);
      await this.providers.forward(request, response, '/oauth/token', {
        form,
        beforeSending: async ({ status, body }) => {
          if (status === 200 && isRecord(body) && (isRefresh || (await this.storage.wasSentTwice(secret))))
            await this.repeats.keep(key, body, LIMITS.oauthRefreshGraceMs);
        },
      });
    });
  }

  private async isCurrent(tokens: JsonRecord): Promise<boolean> {
    const next = await this.storage.find('RefreshToken', textOf(tokens.refresh_token));
    return next !== undefined && !next.consumed && (await this.grants.standing(next.grantId!)) !== undefined;
  }
}
