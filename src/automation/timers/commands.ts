import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { Catalog } from '../../catalog/catalog.js';
import { nameOf } from '../../catalog/entry.js';
import { Failure } from '../../common/failure.js';
import { textOf } from '../../common/json.js';
import { DeviceController } from '../../home/control/device-controller.js';
import { DevicePlanner, type DeviceRequest } from '../../home/control/device-planner.js';
import type { TimerRecord } from '../../journal/timer-record.js';
import { SceneRunner } from '../scene-runner.js';
import { dueOf, type When } from './due.js';
import { TimerBook } from './timer-book.js';

/** Controls devices and runs scenes, now or by a timer. */
@Injectable()
export class Commands {
  constructor(
    private readonly catalog: Catalog,
    private readonly planner: DevicePlanner,
    private readonly controller: DeviceController,
    private readonly scenes: SceneRunner,
    private readonly timers: TimerBook,
  ) {}

  async controlDevice(caller: Caller, request: DeviceRequest & When): Promise<object> {
    const due = dueOf(request);
    if (!due) return this.controller.control(caller, request);
    const plans = await this.planner.plan(caller, request);
    const able = plans.flatMap(({ card, writes }) => (writes instanceof Failure ? [] : [{ card, writes }]));
    const { room, function: purpose, type, set } = request;
    const resolved = request.target?.trim() ? { target: able[0]!.card.id } : { room, function: purpose, type };
    const label = `${able.map(({ card }) => card.name).join(', ')}: ${JSON.stringify(set)}`;
    const skipped = plans.flatMap(({ card, writes }) =>
      writes instanceof Failure ? [{ ...card, error: writes.message }] : [],
    );
    const timer = await this.timers.set(caller, due, {
      request: { ...resolved, set },
      label,
      writes: able.flatMap(({ writes }) => writes),
    });
    return { ...timer, skipped: skipped.length > 0 ? skipped : undefined };
  }

  async runScene(caller: Caller, request: { scene: string } & When): Promise<object> {
    const due = dueOf(request);
    if (!due) return this.scenes.run(caller, request.scene);
    const change = await this.scenes.plan(caller, request.scene);
    return this.timers.set(caller, due, {
      request: { scene: change.entry.id },
      label: nameOf(change.entry, this.catalog.language),
      writes: [change],
    });
  }

  /** Plans the stored request anew, so that rights, policy and steps such as "+10" apply as they are now. */
  fire(caller: Caller, { tool, request }: TimerRecord): Promise<object> {
    return tool === 'run_scene'
      ? this.scenes.run(caller, textOf(request.scene))
      : this.controller.control(caller, request as unknown as DeviceRequest);
  }
}
