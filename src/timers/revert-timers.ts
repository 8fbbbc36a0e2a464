import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import type { Change } from '../changes/change.js';
import { attempt, Failure } from '../common/failure.js';
import { LIMITS } from '../common/limits.js';
import { quote } from '../common/text.js';
import { parseDuration } from '../common/time.js';
import { ConfirmingWriter } from '../control/confirming-writer.js';
import { type DevicePlan, DevicePlanner, type DeviceWrite, writesOf } from '../control/device-planner.js';
import { wayBackFromAll } from '../control/way-back.js';
import type { Device } from '../devices/model/device.js';
import { statesIn } from '../devices/slots/slot.js';
import { spanIn } from '../i18n/formats.js';
import { inEachLanguage } from '../i18n/wording.js';
import { type TimerRecord, TIMERS } from '../journal/timer-record.js';
import { type StateCommand, StatePlanner } from '../states/state-planner.js';
import { Store } from '../store/store.js';
import { returnLabel } from './label.js';
import { present, TimerBook, type TimerView } from './timer-book.js';

export interface Revert {
  /** A device with no way back has failed, and is not switched at all. */
  plans: DevicePlan[];
  changes: Change[];
  timer: TimerView;
}

export function durationOf(typed: string): number {
  const ms = parseDuration(typed);
  if (ms && ms <= LIMITS.timerAheadMs) return ms;
  throw new Failure(
    'invalid_argument',
    `for is ${quote(typed)}. Nothing was written.`,
    'Give a number with its unit, up to a year: 30s, 20min or 1.5h.',
  );
}

const commandsIn = ({ request }: TimerRecord): StateCommand[] => request.restore as StateCommand[];

/** The timers behind `for`, which put devices back to how they were. */
@Injectable()
export class RevertTimers {
  constructor(
    private readonly store: Store,

    private readonly devices: DevicePlanner,
    private readonly states: StatePlanner,
    private readonly writer: ConfirmingWriter,
    private readonly timers: TimerBook,
  ) {}

  async plan(caller: Caller, asked: DevicePlan[], typed: string): Promise<Revert> {
    const at = Date.now() + durationOf(typed);
    const ways = asked.map((plan) => attempt(() => this.wayBackOf(caller, plan)));
    const plans = asked.map((plan, index) =>
      ways[index] instanceof Failure ? { ...plan, writes: ways[index] } : plan,
    );
    const able = plans.filter(({ writes }) => !(writes instanceof Failure));
    const [refusal] = ways;
    if (able.length === 0 && refusal instanceof Failure)
      throw refusal.with({}, `${plans[0]!.card.name}: ${refusal.message} Nothing was written.`);

    // Asked again meanwhile, a device still goes back to how it was at first, but at the later time.
    const own = new Set(able.flatMap(({ status }) => linkedIds(status.device)));
    const earlier = (await this.store.list(TIMERS))
      .map(([, timer]) => timer)
      .filter(
        (timer) =>
          timer.returns &&
          !timer.missed &&
          timer.owner.user === caller.user &&
          timer.stateIds.some((id) => own.has(id)),
      );
    const takenOver = this.states.planAll(
      caller,
      earlier.flatMap(commandsIn).filter(({ id }) => own.has(id)),
    );
    const fresh = ways.flatMap((way) => (way instanceof Failure ? [] : way));
    const writes = [...fresh.filter(({ entry }) => !takenOver.some((old) => old.entry.id === entry.id)), ...takenOver];
    const change = await this.timers.plan(
      caller,
      { at, wording: inEachLanguage((say) => say('timer.after', { span: spanIn(say, durationOf(typed)) })) },
      {
        request: { restore: writes.map(({ entry, value }) => ({ id: entry.id, value })) },
        label: returnLabel(able.map(({ card }) => card.name)),
        returns: true,
        writes,
      },
    );
    return {
      plans,
      changes: [change, ...earlier.map((timer) => withoutStates(timer, own))],
      timer: present(change.after),
    };
  }

  fire(caller: Caller, timer: TimerRecord): Promise<object> {
    return this.writer.setMany(caller, commandsIn(timer), true);
  }

  private wayBackOf(caller: Caller, plan: DevicePlan): DeviceWrite[] {
    if (plan.writes instanceof Failure) throw plan.writes;
    const back = wayBackFromAll(plan.status, writesOf(plan));
    if (back) return this.devices.checked(caller, back);
    throw new Failure(
      'unsupported',
      'It could not go back: it is not known how it is now, or this command has no opposite.',
      'Leave for out, and set a timer with delay_seconds.',
    );
  }
}

export function linkedIds({ slots }: Device): string[] {
  return statesIn(slots).map(({ id }) => id);
}

function withoutStates(before: TimerRecord, ids: Set<string>): Change {
  const restore = commandsIn(before).filter(({ id }) => !ids.has(id));
  const after =
    restore.length > 0 ? { ...before, request: { restore }, stateIds: restore.map(({ id }) => id) } : undefined;
  return { kind: 'timer', id: before.id, before, after, writes: [] };
}
