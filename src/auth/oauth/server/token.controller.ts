import { Body, Controller, Post, Req, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { Request, Response } from 'express';
import { type JsonRecord, textOf } from '../../../common/json.js';
import { Authentication } from '../../authentication.js';
import { SCRIPT_CLIENT } from './client-metadata.js';
import { knownScopes, pickParameters } from './parameters.js';
import { PasswordGrant } from './password-grant.js';
import { ProviderStorage } from './provider-storage.js';
import { Providers } from './providers.js';
import { RateLimits } from './rate-limits.js';
import { TokenExchange } from './token-exchange.js';

const CLIENT = ['client_id', 'client_secret'];
const GRANT = ['grant_type', 'code', 'code_verifier', 'redirect_uri', 'refresh_token', 'resource'];

@ApiExcludeController()
@Authentication('none')
@Controller()
export class TokenController {
  constructor(
    private readonly providers: Providers,
    private readonly storage: ProviderStorage,
    private readonly passwordGrant: PasswordGrant,
    private readonly exchange: TokenExchange,
    private readonly limits: RateLimits,
  ) {}

  @Post(['oauth/token', 'token'])
  async token(@Req() request: Request, @Res() response: Response, @Body() body: JsonRecord = {}): Promise<void> {
    await this.limits.count('requests', request.ip);
    if (body.grant_type === 'password') {
      response.status(200).json(await this.passwordGrant.issue(request, body));
      return;
    }
    const form = pickParameters(body, [...CLIENT, ...GRANT]);
    const asked = knownScopes(body.scope);
    if (body.grant_type === 'refresh_token' && asked.length > 0) {
      // Clients repeat the scopes that they first asked for, also those that the person unticked.
      const held = knownScopes((await this.storage.find('RefreshToken', textOf(body.refresh_token)))?.scope);
      form.set('scope', asked.filter((scope) => held.includes(scope)).join(' ') || asked.join(' '));
    }
    await this.exchange.trade(request, response, form);
  }

  @Post(['oauth/revoke', 'revoke'])
  async revoke(@Req() request: Request, @Res() response: Response, @Body() body: JsonRecord = {}): Promise<void> {
    await this.limits.count('requests', request.ip);
    const form = pickParameters(body, [...CLIENT, 'token']);
    // For a client without a secret, holding the token is all the proof there can be.
    if (!form.has('client_id') && !request.headers.authorization)
      form.set('client_id', (await this.ownerOf(textOf(body.token))) ?? SCRIPT_CLIENT.client_id);
    await this.providers.forward(request, response, '/oauth/revoke', { form });
  }

  private async ownerOf(token: string): Promise<string | undefined> {
    return ((await this.storage.find('AccessToken', token)) ?? (await this.storage.find('RefreshToken', token)))
      ?.clientId;
  }
}
