import { Injectable } from '@nestjs/common';
import ipaddr from 'ipaddr.js';
import { LIMITS } from '../../common/limits.js';
import { Store, type WindowCount } from '../../store/store.js';
import { Refusal } from '../refusal.js';

/** One IPv6 customer has a whole /64 to choose from. */
export function networkOf(address: string): string {
  const parsed = ipaddr.isValid(address) ? ipaddr.process(address) : undefined;
  return parsed instanceof ipaddr.IPv6 ? parsed.parts.slice(0, 4).join(':') : String(parsed ?? 'unknown');
}

function tooMany({ resetsAt }: WindowCount): Refusal {
  const seconds = Math.max(1, Math.ceil((resetsAt - Date.now()) / 1000));
  return new Refusal(429, 'too_many_requests', `Too many wrong passwords. Try again in ${seconds} s.`, {
    'Retry-After': String(seconds),
  });
}

/**
 * Limits wrong passwords for each address and for each user. Once a user is under attack, each address gets one try
 * for that user: guessing all but stops, and the owner, who types it right, still gets in.
 */
@Injectable()
export class PasswordThrottle {
  constructor(private readonly store: Store) {}

  async assertOpen(address: string, user: string): Promise<void> {
    this.judge(await this.count(address, user, 0), 0);
  }

  /** Counts the try before it is made, so that guesses sent in parallel gain nothing. */
  async attempt(address: string, user: string, isRight: () => Promise<boolean>): Promise<boolean> {
    const tallies = await this.count(address, user, 1);
    let wasWrong = false;
    try {
      this.judge(tallies, 1);
      wasWrong = !(await isRight());
      return !wasWrong;
    } finally {
      if (!wasWrong) await this.count(address, user, -1);
    }
  }

  private judge([byAddress, byUser, byBoth]: WindowCount[], own: number): void {
    if (byAddress!.count - own >= LIMITS.wrongPasswordsPerAddress) throw tooMany(byAddress!);
    if (byUser!.count - own >= LIMITS.wrongPasswordsPerUser && byBoth!.count - own > 0) throw tooMany(byUser!);
  }

  private count(address: string, user: string, by: number): Promise<WindowCount[]> {
    const network = networkOf(address);
    const counters = [network, user, `${network} ${user}`];
    return Promise.all(
      counters.map((counter) => this.store.count(`password ${counter}`, by, LIMITS.wrongPasswordWindowMs)),
    );
  }
}
