import { Injectable } from '@nestjs/common';
import { LIMITS } from '../common/limits.js';
import { reading } from './database-call.js';
import { IoBrokerHost } from './host.js';

/** Questions to other instances and to hosts, which change nothing. One that is stopped never answers, which ends in `timeout`. */
@Injectable()
export class Messenger {
  constructor(private readonly host: IoBrokerHost) {}

  get hostName(): string {
    return this.host.adapter.host ?? '';
  }

  askInstance(instance: string, command: 'getHistory' | 'getEnabledDPs', message: object): Promise<unknown> {
    // The controller's own timeout frees its callback; ours comes first and words the failure.
    const timeout = LIMITS.databaseCallMs + 1000;
    return reading(this.host.adapter.sendToAsync(instance, command, message, { timeout }));
  }

  askHost(
    hostId: string,
    command: 'getLogs' | 'getInstalledAdapter' | 'getNotifications',
    message: unknown,
  ): Promise<unknown> {
    return reading(new Promise((resolve) => this.host.adapter.sendToHost(hostId, command, message, resolve)));
  }
}
