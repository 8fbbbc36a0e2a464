import { Failure } from '../../../common/failure.js';
import { LIMITS } from '../../../common/limits.js';
import { quote } from '../../../common/text.js';

const BROWSER_SCHEMES = /^(?:javascript|data|vbscript|file|blob|about|filesystem|view-source|ftp|wss?):$/;

export function isLoopbackUri(uri: string): boolean {
  return ['localhost', '127.0.0.1', '[::1]'].includes(URL.parse(uri)?.hostname ?? '');
}

function problemWith(uri: unknown): string | undefined {
  if (typeof uri !== 'string' || !URL.canParse(uri) || /\s/.test(uri)) return 'is not an absolute URI';
  const { protocol, username, password } = new URL(uri);
  if (uri.length > LIMITS.textArgumentCharacters) return 'is too long';
  if (uri.includes('#')) return 'has a fragment';
  if (username || password) return 'holds a user name';
  if (BROWSER_SCHEMES.test(protocol)) return 'has a scheme that is not allowed';
  return protocol === 'http:' && !isLoopbackUri(uri) ? 'is plain http to another machine' : undefined;
}

export function checkRedirectUris(given: unknown): string[] {
  const hint = "Use https, http on localhost, or an app's own scheme.";
  if (!Array.isArray(given) || given.length === 0 || given.length > LIMITS.oauthRedirectUris)
    throw new Failure('invalid_argument', `A client needs 1 to ${LIMITS.oauthRedirectUris} redirect URIs.`, hint);
  const uris = given.map((uri: unknown) => (typeof uri === 'string' ? uri.trim() : uri));
  for (const uri of uris) {
    const problem = problemWith(uri);
    if (problem) throw new Failure('invalid_argument', `The redirect URI ${quote(uri)} ${problem}.`, hint);
  }
  return [...new Set(uris as string[])];
}
