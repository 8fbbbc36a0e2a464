import { type Scope, SCOPES } from '../../../access/caller.js';
import { isRecord, textsOf } from '../../../common/json.js';

const DEFAULT_SCOPES: Scope[] = ['read', 'control'];

/** Ours among them. Clients also ask for `openid`, `offline_access` or scopes of their own invention. */
export function knownScopes(given: unknown, among: readonly Scope[] = SCOPES): Scope[] {
  const words = textsOf([given].flat()).flatMap((text) => text.toLowerCase().split(/[\s,]+/));
  return among.filter((scope) => words.includes(scope));
}

export function requestedScopes(given: unknown, offered: readonly Scope[]): Scope[] {
  const scopes = knownScopes(given, offered);
  return scopes.length > 0 ? scopes : DEFAULT_SCOPES;
}

/** Clients send the URL as the person typed it: with a trailing slash, with `?toolsets=`, or without the path. */
export function canonicalResource(resource: string): string {
  const url = URL.parse(resource);
  return url && /^(?:\/mcp)?\/*$/i.test(url.pathname) ? `${url.origin}/mcp` : resource;
}

/** The named parameters of a query or body. A repeated one stays repeated, for the provider to refuse. */
export function pickParameters(source: unknown, names: string[]): URLSearchParams {
  const given = isRecord(source) ? source : {};
  const pairs = names.flatMap((name) =>
    textsOf([given[name]].flat())
      .filter(Boolean)
      .map((value): [string, string] => [name, name === 'resource' ? canonicalResource(value) : value]),
  );
  return new URLSearchParams(pairs);
}
