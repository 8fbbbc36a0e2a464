import { Injectable } from '@nestjs/common';
import { isRecord } from '../common/json.js';
import { reading } from './database-call.js';
import { IoBrokerHost } from './host.js';

/** What web keeps about an access token that it issued. */
export interface WebToken {
  /** A bare name, such as `admin`. */
  user: string;
  aExp: number;
  /** These three are set only for a token that a person granted to an OAuth client. */
  clientId?: string;
  aud?: string;
  scope?: string;
}

@Injectable()
export class WebSessions {
  constructor(private readonly host: IoBrokerHost) {}

  /** Undefined for an unknown, revoked or expired token. */
  async token(secret: string): Promise<WebToken | undefined> {
    const stored = await reading(new Promise((resolve) => void this.host.adapter.getSession(`a:${secret}`, resolve)));
    const isLive = isRecord(stored) && typeof stored.user === 'string' && Number(stored.aExp) > Date.now();
    return isLive ? (stored as unknown as WebToken) : undefined;
  }
}
