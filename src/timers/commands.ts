import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { Catalog } from '../catalog/catalog.js';
import { nameOf } from '../catalog/entry.js';
import { Locks } from '../changes/locks.js';
import { Failure } from '../common/failure.js';
import { textOf } from '../common/json.js';
import { DeviceController } from '../control/device-controller.js';
import { DevicePlanner, type DeviceRequest, type Plans, writesOf } from '../control/device-planner.js';
import { hasStep, readRequestedValues } from '../control/requested-values.js';
import { resolvedSelection } from '../control/selection.js';
import { isGuardedType } from '../devices/model/device-types.js';
import type { TimerRecord } from '../journal/timer-record.js';
import { SceneRunner } from '../scenes/scene-runner.js';
import { type Due, dueOf, type When } from './due.js';
import { commandLabel } from './label.js';
import { Moments } from './moments.js';
import { durationOf, linkedIds, RevertTimers } from './revert-timers.js';
import { TimerBook } from './timer-book.js';

export interface TimedRequest extends DeviceRequest {
  /** How long until it goes back to how it was. */
  for?: string;
}

/** Controls devices and runs scenes, now or by a timer. */
@Injectable()
export class Commands {
  constructor(
    private readonly catalog: Catalog,
    private readonly planner: DevicePlanner,
    private readonly controller: DeviceController,
    private readonly scenes: SceneRunner,
    private readonly timers: TimerBook,
    private readonly reverts: RevertTimers,
    private readonly moments: Moments,
    private readonly locks: Locks,
  ) {}

  async controlDevice(caller: Caller, request: TimedRequest & When): Promise<object> {
    const due = await dueOf(request, this.moments);
    const span = request.for?.trim();
    if (span) durationOf(span);
    const planned = await this.planner.plan(caller, request);
    if (due) return this.later(caller, { ...request, for: span || undefined }, planned, due);
    const requested = readRequestedValues(request.set);
    if (!span && !hasStep(requested) && !requested.toggle) return this.controller.carryOut(caller, planned);
    // These start from how the devices are, so they are planned again once no other call is under way for them.
    const ids = [
      ...planned.plans.flatMap(({ status }) => linkedIds(status.device)),
      ...(span ? [`reverts of ${caller.user}`] : []),
    ];
    return this.locks.during(caller.action!, ids, async () => {
      const fresh = await this.planner.plan(caller, request);
      if (!span) return this.controller.carryOut(caller, fresh);
      const { plans, changes, timer } = await this.reverts.plan(caller, fresh.plans, span);
      return { ...(await this.controller.carryOut(caller, { ...fresh, plans }, changes)), timer };
    });
  }

  async runScene(caller: Caller, request: { scene: string } & When): Promise<object> {
    const due = await dueOf(request, this.moments);
    if (!due) return this.scenes.run(caller, request.scene);
    const change = await this.scenes.plan(caller, request.scene);
    return this.timers.set(caller, due, {
      request: { scene: change.entry.id },
      label: nameOf(change.entry, this.catalog.language),
      writes: [change],
    });
  }

  /** Plans the stored request anew, so that rights, policy and steps such as "+10" apply as they are now. */
  fire(caller: Caller, timer: TimerRecord): Promise<object> {
    if (timer.returns) return this.reverts.fire(caller, timer);
    return timer.tool === 'run_scene'
      ? this.scenes.run(caller, textOf(timer.request.scene))
      : this.controlDevice(caller, timer.request as unknown as TimedRequest);
  }

  private async later(caller: Caller, request: TimedRequest, { plans, skipped }: Plans, due: Due): Promise<object> {
    const able = plans.filter(({ writes }) => !(writes instanceof Failure));
    const guarded = able.find(({ status }) => isGuardedType(status.device.type));
    if (guarded && (request.for ?? request.set.toggle)) {
      throw new Failure(
        'unsupported',
        `${guarded.card.name} is guarded. With "for" or "toggle", the later write is not known yet, so it cannot be approved now.`,
        'Set a timer for each step.',
      );
    }
    const left = [
      ...plans.flatMap(({ card, writes }) => (writes instanceof Failure ? [{ ...card, error: writes.message }] : [])),
      ...skipped.map(({ reason, ...card }) => ({ ...card, error: reason })),
    ];
    const timer = await this.timers.set(caller, due, {
      request: { ...resolvedSelection(request, plans), set: request.set, for: request.for },
      label: commandLabel(
        able.map(({ card }) => card.name),
        request.set,
        request.for,
      ),
      writes: able.flatMap(writesOf),
    });
    return { ...timer, skipped: left.length > 0 ? left : undefined };
  }
}
