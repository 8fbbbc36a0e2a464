import { Injectable } from '@nestjs/common';
import { reading } from './database-call.js';
import { IoBrokerHost } from './host.js';

@Injectable()
export class Accounts {
  constructor(private readonly host: IoBrokerHost) {}

  async isPassword(userId: string, password: string): Promise<boolean> {
    // It resolves to [matches, user], and an array is truthy whatever it holds.
    const answer: unknown = await reading(this.host.adapter.checkPasswordAsync(userId, password));
    return Array.isArray(answer) && answer[0] === true;
  }
}
