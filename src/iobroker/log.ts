import { Injectable } from '@nestjs/common';
import { oneLine } from '../common/text.js';
import { reading } from './database-call.js';
import { IoBrokerHost } from './host.js';

export const LOG_LEVELS = ['error', 'warn', 'info', 'debug'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

/** The adapter's log. Nest's own logger is static, so instances that share a process would share it. */
@Injectable()
export class Log {
  constructor(private readonly host: IoBrokerHost) {}

  write(level: LogLevel, message: string): void {
    const { adapter, isBorrowed, namespace } = this.host;
    adapter.log[level](oneLine(isBorrowed ? `[${namespace}] ${message}` : message));
  }

  async keeps(level: LogLevel): Promise<boolean> {
    const { adapter } = this.host;
    // `log.level` stays as it was at the start.
    const present = await reading(adapter.getForeignStateAsync(`system.adapter.${adapter.namespace}.logLevel`));
    const levels: unknown[] = [...LOG_LEVELS, 'silly'];
    return levels.indexOf(level) <= levels.indexOf(present?.val ?? adapter.log.level);
  }

  fault(context: string, error: unknown): void {
    this.write('error', `${context}: ${error instanceof Error ? (error.stack ?? error.message) : String(error)}`);
  }
}
