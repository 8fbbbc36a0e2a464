import { API_TOKEN_PREFIX } from './tokens/api-tokens.js';

const TOKEN_MARK = API_TOKEN_PREFIX.slice(0, -1);
const NO_CREDENTIAL = /^(?:bearer)?$/i;
/** What a reverse proxy with a sign-in of its own passes on: a password, a ticket or a JWT. */
const OF_A_PROXY = /^(?:(?:basic|digest|negotiate|ntlm) |bearer eyJ[\w-]*\.[\w-]*\.)/i;

/**
 * Whether an Authorization header is to be checked although sign-in is off. Until a token has been issued, a text of
 * another form can only be a client's placeholder or a leftover. After that, it may be that token mistyped.
 */
export async function mayMeanApiToken(authorization: string, anyIsIssued: () => Promise<boolean>): Promise<boolean> {
  if (NO_CREDENTIAL.test(authorization)) return false;
  const basic = Buffer.from(/^basic (.+)/i.exec(authorization)?.[1] ?? '', 'base64').toString();
  if (authorization.toLowerCase().includes(TOKEN_MARK) || basic.includes(API_TOKEN_PREFIX)) return true;
  return !OF_A_PROXY.test(authorization) && anyIsIssued();
}
