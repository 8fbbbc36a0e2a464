import { createHmac, randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Accounts } from '../../iobroker/accounts.js';
import { type UserBinding, Users } from '../users.js';
import { PasswordThrottle } from './password-throttle.js';

const REMEMBERED = 200;
const LONGEST_NAME = 200;

/** The one place where a password is checked: for Basic, the password grant and the login page. */
@Injectable()
export class Passwords {
  private readonly key = randomBytes(32);
  /** A script sends its password with every request, and hashing it takes 20 ms each time. */
  private readonly checks = new LRUCache<string, Promise<boolean>>({ max: REMEMBERED });

  constructor(
    private readonly accounts: Accounts,
    private readonly users: Users,
    private readonly throttle: PasswordThrottle,
  ) {}

  /** Undefined for a wrong name or password. Throws a 429 `Refusal` after too many of them. */
  async check(typedUser: string, password: string, address: string): Promise<UserBinding | undefined> {
    const user = await this.users.idOf(typedUser.slice(0, LONGEST_NAME));
    const binding = await this.users.bind(user);
    const fingerprint = createHmac('sha256', this.key)
      .update(JSON.stringify([user, binding?.stamp, address, password]))
      .digest('base64');
    const known = this.checks.get(fingerprint);
    const check =
      known ??
      this.throttle.attempt(
        address,
        user,
        async () => password !== '' && binding !== undefined && this.accounts.isPassword(user, password),
      );
    this.checks.set(fingerprint, check);

    let isRight = false;
    try {
      isRight = await check;
    } finally {
      if (!isRight) this.checks.delete(fingerprint);
    }
    // A remembered password must not answer an address that may no longer guess.
    if (known) await this.throttle.assertOpen(address, user);
    return isRight ? binding : undefined;
  }
}
