import { Injectable } from '@nestjs/common';
import { Access } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { Policy } from '../access/policy.js';
import type { StateChange, TimerChange } from '../changes/change.js';
import { WriteGate } from '../changes/write-gate.js';
import { Failure } from '../common/failure.js';
import { LIMITS } from '../common/limits.js';
import { abbreviate, quote } from '../common/text.js';
import { localTime } from '../common/time.js';
import { type TimerRecord, TIMERS } from '../journal/timer-record.js';
import { Store } from '../store/store.js';
import type { Due } from './due.js';

export interface TimerView {
  id: string;
  at: string;
  status: 'pending' | 'missed';
  tool: string;
  label: string;
  user: string;
}

export interface Order extends Pick<TimerRecord, 'request' | 'label' | 'returns'> {
  writes: StateChange[];
}

export function isTimerId(id: string): boolean {
  return id.trim().startsWith('timer.');
}

export function present({ id, at, missed, tool, label, owner }: TimerRecord): TimerView {
  return { id, at: localTime(at), status: missed ? 'missed' : 'pending', tool, label, user: owner.user };
}

/** Sets, lists and deletes timers. Setting one is a change, and passes the gate with all that it is going to write. */
@Injectable()
export class TimerBook {
  constructor(
    private readonly store: Store,
    private readonly access: Access,
    private readonly policy: Policy,

    private readonly writeGate: WriteGate,
  ) {}

  async set(caller: Caller, due: Due, order: Order): Promise<{ timer: TimerView }> {
    const change = await this.plan(caller, due, order);
    await this.writeGate.commit(caller, [change]);
    return { timer: present(change.after) };
  }

  async plan(
    caller: Caller,
    { at, wording }: Due,
    { request, label, returns, writes }: Order,
  ): Promise<TimerChange & { after: TimerRecord }> {
    const { action, succeeds: _succeeds, ...owner } = caller;
    if ((await this.store.list(TIMERS)).length >= LIMITS.timers)
      throw new Failure(
        'too_large',
        `There are ${LIMITS.timers} timers already.`,
        'Delete some with delete_automation.',
      );
    // The gate stores the timer only if a person approves these, so it may carry them as approved.
    const approved = (await this.writeGate.questionsOn(writes)).map(({ key }) => key);
    const stateIds = writes.map(({ entry }) => entry.id);
    const timer = {
      id: `timer.${action!.id}`,
      at,
      owner,
      tool: action!.tool.replace(' (timer)', ''),
      request,
      label: abbreviate(label, 300),
      stateIds,
      approved,
      returns,
    };
    return { kind: 'timer', id: timer.id, after: timer, writes, when: wording };
  }

  async list(caller: Caller): Promise<TimerView[]> {
    return (await this.visibleTo(caller)).sort((a, b) => a.at - b.at).map(present);
  }

  async get(caller: Caller, id: string): Promise<TimerView> {
    return present(await this.find(caller, id));
  }

  async delete(caller: Caller, id: string): Promise<{ id: string; deleted: true }> {
    const before = await this.find(caller, id);
    await this.writeGate.commit(caller, [{ kind: 'timer', id: before.id, before, writes: [] }]);
    return { id: before.id, deleted: true };
  }

  /** The changes that cancel the timers which would write this state. */
  async cancelling(caller: Caller, stateId: string): Promise<TimerChange[]> {
    const timers = (await this.visibleTo(caller)).filter(({ stateIds }) => stateIds.includes(stateId));
    return timers.map((before) => ({ kind: 'timer', id: before.id, before, writes: [] }));
  }

  private async find(caller: Caller, id: string): Promise<TimerRecord> {
    const timer = (await this.visibleTo(caller)).find((candidate) => candidate.id === id.trim());
    if (!timer)
      throw new Failure(
        'not_found',
        `There is no timer ${quote(id)}. It may have fired.`,
        'See list_automations and list_actions.',
      );
    return timer;
  }

  async visibleTo(caller: Caller): Promise<TimerRecord[]> {
    const timers = (await this.store.list(TIMERS)).map(([, timer]) => timer);
    const isOwn = ({ owner }: TimerRecord): boolean =>
      owner.user === caller.user || this.access.isAdministrator(caller);
    const isHidden = ({ stateIds }: TimerRecord): boolean =>
      !caller.isOwner && stateIds.some((id) => this.policy.isHidden(id));
    return timers.filter((timer) => isOwn(timer) && !isHidden(timer) && (timer.missed ?? !timer.firedAs));
  }
}
