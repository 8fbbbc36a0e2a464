import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { holdsSecret } from '../../access/secrets.js';
import { Failure } from '../../common/failure.js';
import { DevicePlanner } from '../../home/control/device-planner.js';
import { slotValues } from '../../home/control/slot-values.js';
import { readWishes, type TypedWishes } from '../../home/control/wishes.js';
import { DeviceStatus } from '../../home/device-status.js';
import type { StateChange } from '../../installation/gate/change.js';
import { StatePlanner } from '../../installation/states/state-planner.js';
import { SceneRunner } from '../scene-runner.js';
import { kindOf } from './rule-parts.js';
import { readDuration, wrong } from './rule-times.js';
import type { Action } from './rule.js';

export interface PlannedAction {
  action: Action;
  writes: StateChange[];
  waitMs?: number;
  /** Devices of a group that cannot do what is asked. */
  skipped?: { id: string; name: string; reason: string }[];
}

/** Forgets what the device is doing now. The colour temperature stays, as it tells kelvin from mired. */
function atAnyTime(status: DeviceStatus): DeviceStatus {
  const state = status.stateOf('colorTemperature');
  const known = new Map(state && [[status.device.slots.colorTemperature!.id, state]]);
  return new DeviceStatus(status.device, known, false);
}

/** Resolves an action of a rule to the writes that it will make whenever it runs. */
@Injectable()
export class ActionPlanner {
  constructor(
    private readonly states: StatePlanner,
    private readonly devices: DevicePlanner,
    private readonly scenes: SceneRunner,
  ) {}

  async plan(caller: Caller, action: Action): Promise<PlannedAction> {
    const kinds = { id: ['value', 'ack'], set: ['target', 'room', 'function', 'type'], scene: [], wait: [] };
    switch (kindOf(action, kinds)) {
      case 'id':
        return this.state(caller, action);
      case 'set':
        return this.device(caller, action, action.set!);
      case 'wait':
        return { action, writes: [], waitMs: readDuration(action.wait!) };
      case 'scene': {
        const change = await this.scenes.plan(caller, action.scene!);
        return { action: { scene: change.entry.id }, writes: [change] };
      }
    }
  }

  private state(caller: Caller, action: Action): PlannedAction {
    if (action.value === undefined) throw wrong('value is missing.', 'Give the value to write.');
    const change = this.states.plan(caller, { id: action.id!, value: action.value, ack: action.ack });
    if (holdsSecret(change.entry) || holdsSecret(change.target))
      throw new Failure('protected', `The script would show the secret for ${change.entry.id}.`, 'Use set_state.');
    return { action: { ...action, id: change.entry.id }, writes: [change] };
  }

  private async device(caller: Caller, action: Action, set: TypedWishes): Promise<PlannedAction> {
    const wishes = readWishes(set);
    const { brightness, color_temperature: kelvin, position, temperature, volume } = wishes;
    if ([brightness, kelvin, position, temperature, volume].some((amount) => amount?.isRelative))
      throw new Failure('unsupported', 'A rule cannot take a step such as "+10".', 'Give the value itself.');
    const plans = await this.devices.plan(caller, { ...action, set });
    const writes = plans
      .filter((plan) => !(plan.writes instanceof Failure))
      .flatMap(({ status }) =>
        slotValues(atAnyTime(status), wishes).map(([slot, value]) =>
          this.states.plan(caller, { id: status.device.slots[slot]!.id, value }),
        ),
      );
    const skipped = plans.flatMap(({ card, writes: planned }) =>
      planned instanceof Failure ? [{ id: card.id, name: card.name, reason: planned.message }] : [],
    );
    return { action: action.target?.trim() ? { target: plans[0]!.card.id, set } : action, writes, skipped };
  }
}
