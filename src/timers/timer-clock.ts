import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { acting, type Action, newActionId } from '../access/action.js';
import type { Caller } from '../access/caller.js';
import { Credentials } from '../access/credentials.js';
import { Catalog } from '../catalog/catalog.js';
import { Locks } from '../changes/locks.js';
import { Failure, messageOf } from '../common/failure.js';
import { LIMITS } from '../common/limits.js';
import { DAY_MS, localTime } from '../common/time.js';
import { Home } from '../devices/home.js';
import { StatusReader } from '../devices/status/status-reader.js';
import { Log } from '../iobroker/log.js';
import { OwnInstance } from '../iobroker/own-instance.js';
import { Journal } from '../journal/journal.js';
import { type TimerRecord, TIMERS } from '../journal/timer-record.js';
import { Store } from '../store/store.js';
import { Commands } from './commands.js';

const TICK_MS = 500;
const MISSED_LISTED_MS = DAY_MS;
// A timer that waits for its devices fires at the latest this long before it would count as missed.
const LAST_CALL_MS = 10_000;

/** A valve that was opened for a while must close however late, but no door opens hours after its time. */
const firesHoweverLate = ({ returns, approved }: TimerRecord): boolean => returns === true && approved.length === 0;

/** Fires timers. It reads the store at each tick, because another process may have set or deleted one. */
@Injectable()
export class TimerClock implements OnModuleInit, OnModuleDestroy {
  private readonly startedAt = Date.now();
  private readonly firstOwnId = `timer.${newActionId()}`;
  private readonly attended = new Set<string>();
  private next?: NodeJS.Timeout;
  private isStopped = false;

  constructor(
    private readonly catalog: Catalog,
    private readonly store: Store,
    private readonly journal: Journal,
    private readonly locks: Locks,
    private readonly commands: Commands,
    private readonly home: Home,
    private readonly statuses: StatusReader,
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
      .map(([, timer]) => timer)
      .filter(({ id, at, missed }) => !missed && at <= Date.now() && !this.attended.has(id))
      .sort((a, b) => a.at - b.at);
    for (const timer of due) {
      if ((await this.waitsForDevices(timer)) || this.isStopped) continue;
      const caller = acting(timer.owner, { tool: `${timer.tool} (timer)`, approved: timer.approved });
      this.attended.add(timer.id);
      // A call that takes a revert over holds its states first. Other timers only keep their order.
      const ids = timer.returns ? timer.stateIds : timer.stateIds.map((id) => `timers on ${id}`);
      // Where this is cut short, the timer is still in the store, and a later tick or start takes it up again.
      this.locks
        .during(caller.action, [timer.id, ...ids], () => this.attend(caller, timer.id))
        .catch(
          (error: unknown) =>
            error instanceof Failure || this.isStopped || this.log.fault(`The timer ${timer.id} failed`, error),
        )
        .finally(() => this.attended.delete(timer.id));
    }
  }

  /** Until when it is worth waiting for what it needs. After a restart, other adapters may start later than this one. */
  private patienceFor(timer: TimerRecord): number {
    if (firesHoweverLate(timer)) return Math.max(timer.at, this.startedAt) + LIMITS.returnWaitMs;
    return timer.id < this.firstOwnId ? Math.min(timer.at, this.startedAt) + LIMITS.timerLateMs - LAST_CALL_MS : 0;
  }

  private async waitsForDevices(timer: TimerRecord): Promise<boolean> {
    if (timer.firedAs || Date.now() > this.patienceFor(timer)) return false;
    const view = await this.home.wholeViewFor(timer.owner);
    const devices = [...new Set(timer.stateIds.map((id) => view.owning(id)))];
    const known = devices.filter((device) => device !== undefined);
    return (
      known.length === devices.length &&
      (await this.statuses.read(timer.owner, known)).every(({ isOffline }) => isOffline)
    );
  }

  private async attend(caller: Caller & { action: Action }, id: string): Promise<unknown> {
    const timer = await this.store.get(TIMERS, id);
    if (!timer || timer.missed) return undefined;
    const outcome = timer.firedAs && (await this.journal.get(timer.firedAs))?.outcome;
    if (outcome === 'failed' || (outcome === 'unknown' && !firesHoweverLate(timer)))
      return this.giveUp(
        caller,
        timer,
        'missed',
        `It failed or was cut short while it fired; see the action ${timer.firedAs}.`,
      );
    if (outcome && outcome !== 'unknown') return this.store.take(TIMERS, id);
    if (Date.now() - timer.at > LIMITS.timerLateMs && !firesHoweverLate(timer))
      return this.giveUp(
        caller,
        timer,
        'missed',
        `It was due at ${localTime(timer.at)}, while the server was not running.`,
      );

    await this.store.update(TIMERS, id, (stored) => ({ ...stored, firedAs: caller.action.id }));
    const failure = await this.fire(caller, timer).then(
      () => undefined,
      (error: unknown) => this.failureOf(timer, error),
    );
    if (!failure) return this.store.take(TIMERS, id);
    const mayPass = failure.code === 'unavailable' || failure.code === 'timeout';
    if (this.isStopped || caller.action.isRecorded) return undefined;
    if (mayPass && Date.now() < this.patienceFor(timer))
      return this.store.update(TIMERS, id, (stored) => ({ ...stored, firedAs: undefined }));
    if (mayPass || failure.code === 'internal') return this.giveUp(caller, timer, 'missed', failure.message);
    return this.giveUp(caller, timer, 'refused', failure.message, failure.code);
  }

  private async fire(caller: Caller, timer: TimerRecord): Promise<void> {
    if (!this.instance.switches.value.enabled) throw new Failure('forbidden', 'MCP is switched off.', '');
    if (!(await this.credentials.stillStand(caller)))
      throw new Failure('forbidden', 'The access with which it was set has been revoked.', '');
    await this.commands.fire(caller, timer);
  }

  private failureOf({ id }: TimerRecord, error: unknown): Failure {
    if (error instanceof Failure) return error;
    if (!this.isStopped) this.log.fault(`The timer ${id} failed`, error);
    return new Failure('internal', 'The log has the details.', '');
  }

  private async giveUp(
    caller: Caller & { action: Action },
    timer: TimerRecord,
    outcome: 'missed' | 'refused',
    error: string,
    code?: string,
  ): Promise<void> {
    this.log.write('warn', `[${caller.action.id}] The timer ${timer.id} did not fire: ${error}`);
    if (outcome === 'missed')
      await this.store.put(TIMERS, timer.id, { ...timer, missed: true }, Date.now() + MISSED_LISTED_MS);
    else await this.store.take(TIMERS, timer.id);
    await this.journal.note(caller, caller.action, {
      outcome,
      target: timer.stateIds[0] ?? timer.id,
      name: timer.label,
      error: code ? `${code}: ${error}` : error,
    });
  }
}
