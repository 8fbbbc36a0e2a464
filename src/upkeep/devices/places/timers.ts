import { Injectable } from '@nestjs/common';
import { WriteGate } from '../../../changes/write-gate.js';
import { asFailure, Failure } from '../../../common/failure.js';
import { textsOf } from '../../../common/json.js';
import { DevicePlanner, type DeviceRequest, writesOf } from '../../../control/device-planner.js';
import { momentIn } from '../../../i18n/formats.js';
import { inEachLanguage } from '../../../i18n/wording.js';
import type { TimerRecord } from '../../../journal/timer-record.js';
import { TimerBook } from '../../../timers/timer-book.js';
import type { Replacement } from '../replacement.js';

/** A timer is planned anew when it fires, so only one that names the old device needs a change. */
@Injectable()
export class TimerPlaces {
  constructor(
    private readonly timers: TimerBook,
    private readonly planner: DevicePlanner,
    private readonly writeGate: WriteGate,
  ) {}

  async follow(replacement: Replacement): Promise<void> {
    const { caller, match } = replacement;
    for (const timer of await this.timers.visibleTo(caller)) {
      if (timer.missed || !timer.stateIds.some((id) => match.renaming.covers(id))) continue;
      const named = textsOf([timer.request.target, timer.request.targets].flat());
      if (timer.returns) replacement.left.add(timer.id, 'It puts the old device back to how it was.');
      else if (named.some((id) => this.heirOf(replacement, id))) await this.move(replacement, timer, named);
      else if (named.length > 0 && !named.some((id) => id.startsWith('alias.')))
        replacement.left.add(timer.id, 'It switches the whole device that the state belongs to.');
    }
  }

  /** A variable is named by its state, and a timer has its value as it is. */
  private heirOf(replacement: Replacement, id: string): string | undefined {
    const pair = replacement.match.pairs.byId.get(id);
    return replacement.heirOfDevice(id) ?? (pair?.differs ? undefined : pair?.is.point.entry.id);
  }

  private async move(replacement: Replacement, before: TimerRecord, named: string[]): Promise<void> {
    const { caller } = replacement;
    const ids = named.map((id) => this.heirOf(replacement, id) ?? id);
    const request = { ...before.request, ...(before.request.target ? { target: ids[0] } : { targets: ids }) };
    const planned = await this.planner.plan(caller, request as unknown as DeviceRequest).catch(asFailure);
    const failure =
      planned instanceof Failure
        ? planned
        : planned.plans.map(({ writes }) => writes).find((writes) => writes instanceof Failure);
    if (failure || planned instanceof Failure)
      return replacement.giveUp(before.id, `It does not fit the new device: ${failure?.message}`);
    const writes = planned.plans.flatMap(writesOf);
    const approved = (await this.writeGate.questionsOn(writes)).map(({ key }) => key);
    const after = { ...before, request, approved, stateIds: writes.map(({ entry }) => entry.id) };
    replacement.others.push({
      kind: 'timer',
      id: before.id,
      before,
      after,
      writes,
      when: inEachLanguage((say) => say('timer.at', { time: momentIn(say, before.at) })),
    });
    replacement.edits.add(before.id, `${named.join(', ')} → ${ids.join(', ')}`);
  }
}
