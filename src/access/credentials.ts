import { Injectable } from '@nestjs/common';
import type { Caller } from './caller.js';

/** Lets work that outlives a request ask whether its token still stands. The auth module, above this one, answers. */
@Injectable()
export class Credentials {
  private check: (credential: string) => Promise<boolean> = () => Promise.resolve(false);

  checkWith(check: (credential: string) => Promise<boolean>): void {
    this.check = check;
  }

  async stillStand({ credential }: Caller): Promise<boolean> {
    return credential === undefined || this.check(credential);
  }
}
