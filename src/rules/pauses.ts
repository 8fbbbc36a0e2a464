import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { Catalog } from '../catalog/catalog.js';
import type { Change } from '../changes/change.js';
import { Failure, malformed } from '../common/failure.js';
import { writesIn } from '../references/rule-references.js';
import type { Program } from '../rule-engine/program.js';
import { StatePlanner } from '../states/state-planner.js';
import { dueOf } from '../timers/due.js';
import { Moments } from '../timers/moments.js';
import { TimerBook } from '../timers/timer-book.js';
import type { AutomationRequest } from './automation-request.js';
import { type Script, stateIdOf } from './script.js';

/** How a pause is kept. */
export interface Pause {
  until?: number;
  /** The rule goes on running, and lets its triggers pass until then. */
  isInRule: boolean;
  /** Sets or cancels the timer that switches the script on again. */
  changes: Change[];
}

/** A rule keeps its own pause, which then ends without this server. Any other script is switched off, and a timer set. */
@Injectable()
export class Pauses {
  constructor(
    private readonly moments: Moments,
    private readonly timers: TimerBook,
    private readonly states: StatePlanner,
    private readonly catalog: Catalog,
  ) {}

  async plan(
    caller: Caller,
    request: AutomationRequest,
    existing: Script | undefined,
    program: Program | undefined,
  ): Promise<Pause> {
    const flagId = existing ? stateIdOf(existing, 'scriptEnabled') : '';
    const isAsked = (request.paused_until ?? request.enabled) !== undefined;
    const changes: Change[] = isAsked && existing ? await this.timers.cancelling(caller, flagId) : [];
    if (!request.paused_until) {
      const standing = isAsked ? undefined : existing?.program?.pausedUntil;
      return { until: program && standing && standing > Date.now() ? standing : undefined, isInRule: true, changes };
    }
    if (existing?.enabled === false && changes.length === 0 && request.enabled !== true)
      throw malformed(
        'It is switched off, and the end of a pause would switch it on. Add enabled: true if that is meant.',
      );
    const due = (await dueOf({ at: request.paused_until }, this.moments, true))!;
    // Saving such a rule needs approval, which a time like "+2h" would not find again.
    const isGuarded = existing && writesIn(program).some(({ onTime }) => onTime);
    if (program && !isGuarded) return { until: due.at, isInRule: true, changes };
    if (!existing || !this.catalog.get(flagId))
      throw new Failure(
        'unavailable',
        'Only a script that the javascript adapter has seen can be paused until a time.',
        'Save it first, with enabled false.',
      );
    const timer = await this.timers.plan(caller, due, {
      request: { restore: [{ id: flagId, value: true }] },
      label: `${existing.id}: on again`,
      returns: true,
      writes: [this.states.plan(caller, { id: flagId, value: true })],
    });
    return { until: due.at, isInRule: false, changes: [...changes, timer] };
  }
}
