import { Body, Controller, Ip, Post } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import { attempt, Failure } from '../../../common/failure.js';
import { isRecord, type JsonRecord, textOf } from '../../../common/json.js';
import { Settings } from '../../../settings/settings.js';
import { Authentication } from '../../authentication.js';
import { Refusal } from '../../refusal.js';
import { OAuthClients } from '../records/oauth-clients.js';
import { checkRedirectUris } from '../records/redirect-uris.js';
import { AUTH_METHODS, clientMetadata } from './client-metadata.js';
import { RateLimits } from './rate-limits.js';

/** RFC 7591. Of what a client sends only its name, redirects and kind of authentication count. */
@ApiExcludeController()
@Authentication('none')
@Controller()
export class RegistrationController {
  constructor(
    private readonly settings: Settings,
    private readonly clients: OAuthClients,
    private readonly limits: RateLimits,
  ) {}

  @Post(['oauth/register', 'register'])
  async register(@Body() wanted: unknown, @Ip() address: string): Promise<JsonRecord> {
    if (!this.settings.oauthDynamicRegistration)
      throw new Refusal(403, 'access_denied', 'Self-registration is off. An administrator must add the client.');
    await this.limits.count('registrations', address);
    if (!isRecord(wanted)) throw new Refusal(400, 'invalid_client_metadata', 'Send a JSON object.');
    const method = AUTH_METHODS.find((name) => name === (wanted.token_endpoint_auth_method ?? 'none'));
    if (!method) {
      const problem = `token_endpoint_auth_method must be one of ${AUTH_METHODS.join(', ')}.`;
      throw new Refusal(400, 'invalid_client_metadata', problem);
    }
    const redirectUris = attempt(() => checkRedirectUris(wanted.redirect_uris));
    if (redirectUris instanceof Failure)
      throw new Refusal(400, 'invalid_redirect_uri', `${redirectUris.message} ${redirectUris.hint}`);
    const { id, name, secret, createdAt } = await this.clients.add(
      { name: textOf(wanted.client_name), redirectUris, confidential: method !== 'none' },
      'self-registered',
    );
    return {
      ...clientMetadata(id, name, redirectUris),
      token_endpoint_auth_method: method,
      client_id_issued_at: Math.floor(Date.parse(createdAt) / 1000),
      ...(secret && { client_secret: secret, client_secret_expires_at: 0 }),
    };
  }
}
