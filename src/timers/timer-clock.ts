import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { acting } from '../access/action.js';
import { Credentials } from '../access/credentials.js';
import { Catalog } from '../catalog/catalog.js';
import { Failure, messageOf } from '../common/failure.js';
import { LIMITS } from '../common/limits.js';
import { localTime } from '../common/time.js';
import { Log } from '../iobroker/log.js';
import { OwnInstance } from '../iobroker/own-instance.js';
import { Journal } from '../journal/journal.js';
import { type TimerRecord, TIMERS } from '../journal/timer-record.js';
import { Store } from '../store/store.js';
import { Commands } from './commands.js';
import { RevertTimers } from './revert-timers.js';

const TICK_MS = 500;
const MISSED_LISTED_MS = 24 * 60 * 60_000;

/** Fires timers. It reads the store at each tick, because another process may have set or deleted one. */
@Injectable()
export class TimerClock implements OnModuleInit, OnModuleDestroy {
  private next?: NodeJS.Timeout;
  private isStopped = false;

  constructor(
    private readonly catalog: Catalog,
    private readonly store: Store,
    private readonly journal: Journal,
    private readonly commands: Commands,
    private readonly reverts: RevertTimers,
    private readonly credentials: Credentials,
    private readonly instance: OwnInstance,
    private readonly log: Log,
  ) {}

  onModuleInit(): void {
    void this.catalog.loaded.then(() => this.wind());
  }

  onModuleDestroy(): void {
    this.isStopped = true;
    clearTimeout(this.next);
  }

  private wind(): void {
    if (this.isStopped) return;
    const failed = (error: unknown): void => this.log.write('debug', `Timers could not be read: ${messageOf(error)}`);
    this.next = setTimeout(
      () =>
        void this.tick()
          .catch(failed)
          .finally(() => this.wind()),
      TICK_MS,
    );
  }

  private async tick(): Promise<void> {
    const due = (await this.store.list(TIMERS))
      .filter(([, { at, missed }]) => !missed && at <= Date.now())
      .sort(([, a], [, b]) => a.at - b.at);
    for (const [id, waiting] of due) {
      if (waiting.returns && waiting.approved.length === 0 && (await this.reverts.shouldWait(waiting))) continue;
      // Taken before it fires: a crash may then lose one firing, but can never repeat it.
      const timer = this.isStopped ? undefined : await this.store.take(TIMERS, id);
      if (timer) this.fire(timer).catch((error: unknown) => this.log.fault(`The timer ${id} failed`, error));
    }
  }

  private async fire(timer: TimerRecord): Promise<void> {
    const caller = acting(timer.owner, { tool: `${timer.tool} (timer)`, approved: timer.approved });
    // A valve that was opened for a while must close however late, but no door opens hours after its time.
    const isMissed = Date.now() - timer.at > LIMITS.timerLateMs && !(timer.returns && timer.approved.length === 0);
    try {
      if (isMissed) {
        await this.store.put(TIMERS, timer.id, { ...timer, missed: true }, Date.now() + MISSED_LISTED_MS);
        throw new Failure('unavailable', `It was due at ${localTime(timer.at)}, while the server was not running.`, '');
      }
      if (!this.instance.switches.value.enabled) throw new Failure('unavailable', 'MCP is switched off.', '');
      if (!(await this.credentials.stillStand(caller)))
        throw new Failure('forbidden', 'The access with which it was set has been revoked.', '');
      await this.commands.fire(caller, timer);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      this.log.write('warn', `[${caller.action.id}] The timer ${timer.id} did not fire: ${error.message}`);
      if (!caller.action.isRecorded)
        await this.journal.refuse(
          caller,
          caller.action,
          timer.stateIds[0] ?? timer.id,
          error.message,
          isMissed ? 'missed' : 'refused',
        );
    }
  }
}
