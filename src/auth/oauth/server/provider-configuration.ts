import { type Configuration, errors, interactionPolicy, type ResourceServer } from 'oidc-provider';
import { SCOPES } from '../../../access/caller.js';
import { LIMITS } from '../../../common/limits.js';
import { consentPath } from '../consent-paths.js';
import { AUTH_METHODS, SCRIPT_CLIENT } from './client-metadata.js';
import type { ProviderKeys } from './provider-keys.js';

const OFF = { enabled: false } as const;

function alwaysAskForConsent(): interactionPolicy.Prompt {
  const { Prompt, Check } = interactionPolicy;
  const check = new Check('consent_missing', 'the person must consent', ({ oidc }) => !oidc.result?.consent);
  return new Prompt({ name: 'consent', requestable: false }, check);
}

/** A plain OAuth 2.1 server for one resource: opaque tokens, and nothing of OpenID Connect. */
export function providerConfiguration(resource: string, keys: ProviderKeys): Configuration {
  return {
    clients: [SCRIPT_CLIENT],
    clientAuthMethods: [...AUTH_METHODS],
    clientDefaults: { id_token_signed_response_alg: 'ES256' },
    responseTypes: ['code'],
    pkce: { required: () => true },
    jwks: { keys: [keys.signing] },
    cookies: {
      keys: [keys.cookie],
      names: { session: 'iobroker_mcp_oauth', interaction: 'iobroker_mcp_consent', resume: 'iobroker_mcp_resume' },
    },
    routes: { authorization: '/oauth/authorize', token: '/oauth/token', revocation: '/oauth/revoke' },
    interactions: { policy: [alwaysAskForConsent()], url: (_context, { uid }) => consentPath(uid) },
    // Whether the user still counts is decided when the grant is looked up.
    findAccount: (_context, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    issueRefreshToken: () => true,
    rotateRefreshToken: true,
    expiresWithSession: () => false,
    ttl: {
      AccessToken: LIMITS.oauthAccessTokenMs / 1000,
      RefreshToken: LIMITS.oauthRefreshTokenMs / 1000,
      AuthorizationCode: LIMITS.oauthCodeMs / 1000,
      Interaction: LIMITS.oauthSignInMs / 1000,
      Session: 1,
    },
    features: {
      devInteractions: OFF,
      dPoP: OFF,
      pushedAuthorizationRequests: OFF,
      rpInitiatedLogout: OFF,
      userinfo: OFF,
      revocation: { enabled: true, allowedPolicy: (_context, client, token) => token.clientId === client.clientId },
      resourceIndicators: {
        defaultResource: () => resource,
        useGrantedResource: () => true,
        getResourceServerInfo: (_context, wanted): ResourceServer => {
          if (wanted !== resource) throw new errors.InvalidTarget(`the only resource here is ${resource}`);
          return { scope: SCOPES.join(' '), accessTokenFormat: 'opaque' };
        },
      },
    },
  };
}
