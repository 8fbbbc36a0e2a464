import { Injectable } from '@nestjs/common';
import type { Request } from 'express';
import { BASIC_SCOPES, offeredScopes } from '../../../access/caller.js';
import { type JsonRecord, textOf } from '../../../common/json.js';
import { Settings } from '../../../settings/settings.js';
import { Passwords } from '../../passwords/passwords.js';
import { Refusal } from '../../refusal.js';
import { OAuthGrants } from '../records/oauth-grants.js';
import { SCRIPT_CLIENT } from './client-metadata.js';
import { canonicalResource, knownScopes } from './parameters.js';
import { Providers } from './providers.js';

/** For scripts. The tokens are the provider's, so they are refreshed and revoked like any other. */
@Injectable()
export class PasswordGrant {
  constructor(
    private readonly providers: Providers,
    private readonly passwords: Passwords,
    private readonly grants: OAuthGrants,
    private readonly settings: Settings,
  ) {}

  async issue(request: Request, form: JsonRecord): Promise<JsonRecord> {
    const { client_id: clientId, client_name: clientName } = SCRIPT_CLIENT;
    const provider = await this.providers.of(request);
    const resource = this.providers.resource(request);
    if (form.client_id !== clientId)
      throw new Refusal(400, 'unauthorized_client', `The password grant needs client_id=${clientId}.`);
    if (form.resource && canonicalResource(textOf(form.resource)) !== resource)
      throw new Refusal(400, 'invalid_target', `The only resource here is ${resource}.`);
    const offered = offeredScopes(this.settings);
    const scopes = form.scope ? knownScopes(form.scope, offered) : [...BASIC_SCOPES];
    if (scopes.length === 0) throw new Refusal(400, 'invalid_scope', `Choose scopes from ${offered.join(', ')}.`);
    const binding = await this.passwords.check(textOf(form.username), textOf(form.password), request.ip ?? '');
    if (!binding) throw new Refusal(400, 'invalid_grant', 'The user name or password is wrong.');

    const grant = await this.grants.add({ ...binding, clientId, clientName, scopes, resource });
    const client = (await provider.Client.find(clientId))!;
    const scope = scopes.join(' ');
    const shared = { client, accountId: binding.user, grantId: grant.id, gty: 'password', scope };
    const resourceServer = new provider.ResourceServer(resource, { scope, accessTokenFormat: 'opaque' });
    const access = new provider.AccessToken({ ...shared, resourceServer });
    const refresh = new provider.RefreshToken({ ...shared, resource });
    return {
      access_token: await access.save(),
      token_type: 'Bearer',
      expires_in: access.expiration,
      refresh_token: await refresh.save(),
      refresh_token_expires_in: refresh.expiration,
      scope,
    };
  }
}
