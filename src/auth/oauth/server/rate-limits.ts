import { Injectable } from '@nestjs/common';
import type { Request } from 'express';
import { LIMITS } from '../../../common/limits.js';
import { sayFor } from '../../../i18n/request-language.js';
import { html } from '../../../pages/html.js';
import { Store } from '../../../store/store.js';
import { networkOf } from '../../passwords/password-throttle.js';
import { Refusal } from '../../refusal.js';

const PER_MINUTE = {
  registrations: LIMITS.oauthRegistrationsPerMinute,
  requests: LIMITS.oauthRequestsPerMinute,
};

/** For routes where anyone can make the server store or fetch something. */
@Injectable()
export class RateLimits {
  constructor(private readonly store: Store) {}

  async count(kind: keyof typeof PER_MINUTE, address: string = ''): Promise<void> {
    const { count, resetsAt } = await this.store.count(`oauth ${kind} ${networkOf(address)}`, 1, 60_000);
    if (count <= PER_MINUTE[kind]) return;
    const seconds = Math.max(1, Math.ceil((resetsAt - Date.now()) / 1000));
    throw new Refusal(429, 'too_many_requests', `Too many ${kind} from this address. Try again in ${seconds} s.`, {
      'Retry-After': String(seconds),
    });
  }

  /** For a route that a person's browser opens. */
  async countPage(request: Request): Promise<void> {
    await this.count('requests', request.ip).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      const say = sayFor(request);
      const wayOut = html`<p class="actions"><a class="button" href="${request.url}">${say('login.tryAgain')}</a></p>`;
      throw new Refusal(429, 'too_many_requests', say('login.busy'), error.headers, wayOut);
    });
  }
}
