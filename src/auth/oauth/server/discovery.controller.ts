import { Controller, Get, Req } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { Request } from 'express';
import { offeredScopes } from '../../../access/caller.js';
import type { JsonRecord } from '../../../common/json.js';
import { Settings } from '../../../settings/settings.js';
import { Authentication } from '../../authentication.js';
import { Urls } from '../../urls.js';
import { AUTH_METHODS } from './client-metadata.js';

@ApiExcludeController()
@Authentication('none')
@Controller('.well-known')
export class DiscoveryController {
  constructor(
    private readonly settings: Settings,
    private readonly urls: Urls,
  ) {}

  /** RFC 9728 */
  @Get(['oauth-protected-resource', 'oauth-protected-resource/mcp'])
  resource(@Req() request: Request): JsonRecord {
    return {
      resource: this.urls.endpoint(request),
      resource_name: 'ioBroker',
      authorization_servers: [this.urls.origin(request)],
      scopes_supported: offeredScopes(this.settings),
      bearer_methods_supported: ['header'],
    };
  }

  /** RFC 8414. The provider's own document would promise OpenID Connect. */
  @Get('oauth-authorization-server')
  server(@Req() request: Request): JsonRecord {
    const issuer = this.urls.origin(request);
    return {
      issuer,
      authorization_endpoint: `${issuer}/oauth/authorize`,
      token_endpoint: `${issuer}/oauth/token`,
      revocation_endpoint: `${issuer}/oauth/revoke`,
      ...(this.settings.oauthDynamicRegistration && {
        registration_endpoint: `${issuer}/oauth/register`,
        client_id_metadata_document_supported: true,
      }),
      scopes_supported: offeredScopes(this.settings),
      response_types_supported: ['code'],
      response_modes_supported: ['query'],
      grant_types_supported: ['authorization_code', 'refresh_token'],
      code_challenge_methods_supported: ['S256'],
      token_endpoint_auth_methods_supported: AUTH_METHODS,
      revocation_endpoint_auth_methods_supported: AUTH_METHODS,
      authorization_response_iss_parameter_supported: true,
    };
  }
}
