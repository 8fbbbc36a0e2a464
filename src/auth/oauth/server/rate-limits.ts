import { Injectable } from '@nestjs/common';
import { LIMITS } from '../../../common/limits.js';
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
}
