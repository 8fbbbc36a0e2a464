import type { ClientMetadata } from 'oidc-provider';
import { isLoopbackUri } from '../records/redirect-uris.js';

/** The client that scripts name in the password grant. It has no redirect, so it cannot start a browser sign-in. */
export const SCRIPT_CLIENT = {
  client_id: 'ioBroker',
  client_name: 'Password grant',
  grant_types: ['refresh_token'],
  response_types: [],
  redirect_uris: [],
  token_endpoint_auth_method: 'none',
} satisfies ClientMetadata;

export const AUTH_METHODS = ['none', 'client_secret_post', 'client_secret_basic'] as const;

/** All that the provider learns of a client, whatever else the client says of itself. */
export function clientMetadata(id: string, name: string, redirectUris: string[], secretHash?: string): ClientMetadata {
  const secure = redirectUris.filter((uri) => /^https:/i.test(uri));
  return {
    client_id: id,
    client_name: name,
    redirect_uris: redirectUris,
    grant_types: ['authorization_code', 'refresh_token'],
    response_types: ['code'],
    // Only a native client may have its own scheme, or come back on another loopback port than it registered.
    // It may not have https on loopback, though.
    application_type: secure.length === redirectUris.length || secure.some(isLoopbackUri) ? 'web' : 'native',
    // The provider takes a secret in the header as well as in the body.
    token_endpoint_auth_method: secretHash ? 'client_secret_post' : 'none',
    ...(secretHash && { client_secret: secretHash }),
  };
}
