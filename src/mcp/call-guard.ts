import { Injectable } from '@nestjs/common';
import { Catalog } from '../catalog/catalog.js';
import { withDeadline } from '../common/deadline.js';
import { Failure } from '../common/failure.js';
import { LIMITS } from '../common/limits.js';
import { outcomeUnknown } from '../iobroker/database-call.js';
import { Log } from '../iobroker/log.js';

const SECONDS = LIMITS.toolCallMs / 1000;

/** Runs work for a client once the index has loaded, under a deadline. Only a `Failure` ever comes out. */
@Injectable()
export class CallGuard {
  constructor(
    private readonly catalog: Catalog,
    private readonly log: Log,
  ) {}

  async run<T>(name: string, work: () => T | Promise<T>, changes: boolean = false): Promise<T> {
    const started = Date.now();
    try {
      if (!this.catalog.isLoaded) {
        const loading = new Failure('unavailable', 'The server is still loading the objects.', 'Try again shortly.');
        await withDeadline(this.catalog.loaded, LIMITS.toolCallMs, () => loading);
      }
      const late = `${name} did not finish in ${SECONDS} s.`;
      return await withDeadline(Promise.resolve(work()), started + LIMITS.toolCallMs - Date.now(), () =>
        changes ? outcomeUnknown(late) : new Failure('timeout', late, 'Ask for less.'),
      );
    } catch (error) {
      if (error instanceof Failure) throw error;
      this.log.fault(`${name} failed`, error);
      const hint = changes ? 'Read the target before you repeat the change.' : 'Repeating it will not help.';
      throw new Failure('internal', "Internal error. ioBroker's log has the details.", hint);
    }
  }
}
