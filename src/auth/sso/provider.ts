import { Injectable } from '@nestjs/common';
import { isSafeUrl } from '../../common/addresses.js';
import { isRecord, jsonOrUndefined, type JsonRecord, textOf } from '../../common/json.js';
import { LIMITS } from '../../common/limits.js';
import { Settings } from '../../settings/settings.js';

const REDISCOVER_MS = 60 * 60_000;
const CLOCK_SKEW_S = 120;

export interface Endpoints {
  issuer: string;
  authorization: string;
  token: string;
  userInfo: string;
  /** The `prompt` that lets a person pick another account. Every provider must know `login`; some refuse the other. */
  promptForAccount: 'select_account' | 'login';
}

async function fetchJson(url: string, headers: Record<string, string> = {}): Promise<JsonRecord> {
  const response = await fetch(url, { headers, redirect: 'error', signal: AbortSignal.timeout(LIMITS.databaseCallMs) });
  const body: unknown = response.ok ? await response.json() : undefined;
  if (!isRecord(body)) throw new Error(`${url} answered ${response.status}`);
  return body;
}

const withoutSlash = (url: string): string => url.replace(/\/+$/, '');

/** The company's OpenID provider. It is asked only when someone signs in, so that its outage never stops our start. */
@Injectable()
export class SsoProvider {
  private known?: { endpoints: Endpoints; until: number };

  constructor(private readonly settings: Settings) {}

  async endpoints(): Promise<Endpoints> {
    if (this.known && this.known.until > Date.now()) return this.known.endpoints;
    const configured = withoutSlash(this.settings.ssoIssuer);
    const metadata = await fetchJson(`${configured}/.well-known/openid-configuration`);
    const [issuer = '', authorization = '', token = '', userInfo = ''] = [
      'issuer',
      'authorization_endpoint',
      'token_endpoint',
      'userinfo_endpoint',
    ].map((key) => textOf(metadata[key]));
    if (withoutSlash(issuer) !== configured) throw new Error(`the provider calls itself ${issuer}, not ${configured}`);
    if (![authorization, token, userInfo || token].every(isSafeUrl))
      throw new Error('the provider names an endpoint without HTTPS');
    const promptForAccount = [metadata.prompt_values_supported].flat().includes('select_account')
      ? 'select_account'
      : 'login';
    this.known = {
      endpoints: { issuer, authorization, token, userInfo, promptForAccount },
      until: Date.now() + REDISCOVER_MS,
    };
    return this.known.endpoints;
  }

  /**
   * The ID token comes straight from the token endpoint over TLS, which OpenID Connect (Core 3.1.3.7) accepts in place
   * of its signature. Some providers put groups only there, others only in the user info.
   */
  async claimsOf(idToken: string, accessToken: string): Promise<JsonRecord> {
    const { issuer, userInfo } = await this.endpoints();
    const claims = jsonOrUndefined(Buffer.from(idToken.split('.')[1] ?? '', 'base64url').toString());
    if (!isRecord(claims)) throw new Error('the provider sent no ID token; the scopes must include openid');
    const isForUs = claims.iss === issuer && [claims.aud].flat().includes(this.settings.ssoClientId);
    if (!isForUs || !(Number(claims.exp) + CLOCK_SKEW_S > Date.now() / 1000))
      throw new Error('the ID token is expired or meant for another client');
    const more = userInfo ? await fetchJson(userInfo, { authorization: `Bearer ${accessToken}` }) : claims;
    if (more.sub !== claims.sub) throw new Error('the user info is about another person');
    return { ...more, ...claims };
  }
}
