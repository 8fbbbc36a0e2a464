import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { holdsSecret } from '../access/secrets.js';
import type { StateChange } from '../changes/change.js';
import { Failure } from '../common/failure.js';
import { DevicePlanner, writesOf } from '../control/device-planner.js';
import { writesFor } from '../control/device-writes.js';
import type { TypedValues } from '../control/requested-values.js';
import { resolvedSelection } from '../control/selection.js';
import { SceneRunner } from '../scenes/scene-runner.js';
import { StatePlanner } from '../states/state-planner.js';
import { keptBefore, plainSteps, toggleSteps } from './device-steps.js';
import { kindOf } from './rule-parts.js';
import { readDuration, wrong } from './rule-times.js';
import type { Action, Step } from './rule.js';

export interface PlannedAction {
  action: Action;
  writes: StateChange[];
  steps: Step[];
  /** Devices of a group that cannot do what is asked. */
  skipped?: { id: string; name: string; reason: string }[];
}

const stepOf = ({ entry, value, write }: StateChange): Step => ({ id: entry.id, value, ack: write.ack });

/** Resolves an action of a rule to the writes that it will make whenever it runs. */
@Injectable()
export class ActionPlanner {
  constructor(
    private readonly states: StatePlanner,
    private readonly devices: DevicePlanner,
    private readonly scenes: SceneRunner,
  ) {}

  async plan(caller: Caller, action: Action): Promise<PlannedAction> {
    const kinds = {
      id: ['value', 'ack'],
      set: ['target', 'targets', 'room', 'rooms', 'function', 'type', 'types', 'except', 'for'],
      scene: [],
      wait: [],
    };
    switch (kindOf(action, kinds)) {
      case 'id':
        return this.state(caller, action);
      case 'set':
        return this.device(caller, action, action.set!);
      case 'wait':
        return { action, writes: [], steps: [{ waitMs: readDuration(action.wait!) }] };
      case 'scene': {
        const change = await this.scenes.plan(caller, action.scene!);
        return { action: { scene: change.entry.id }, writes: [change], steps: [stepOf(change)] };
      }
    }
  }

  private state(caller: Caller, action: Action): PlannedAction {
    if (action.value === undefined) throw wrong('value is missing.', 'Give the value to write.');
    const change = this.states.plan(caller, { id: action.id!, value: action.value, ack: action.ack });
    if (holdsSecret(change.entry) || holdsSecret(change.target))
      throw new Failure('protected', `The script would show the secret for ${change.entry.id}.`, 'Use set_state.');
    return { action: { ...action, id: change.entry.id }, writes: [change], steps: [stepOf(change)] };
  }

  private async device(caller: Caller, action: Action, set: TypedValues): Promise<PlannedAction> {
    const forMs = action.for === undefined ? undefined : readDuration(action.for);
    const steps = new Map<string, Step[]>();
    const { plans, skipped } = await this.devices.planForAnyTime(caller, { ...action, set }, (now, requested) => {
      const toggle = requested.toggle ? toggleSteps(now, requested) : undefined;
      const writes = toggle?.writes ?? writesFor(now, requested);
      const kept = forMs === undefined ? [] : [{ kept: keptBefore(now, writes), forMs }];
      steps.set(now.device.id, [...kept, ...(toggle?.steps ?? plainSteps(writes))]);
      // What is put back is written too, and must be allowed.
      this.states.planAll(
        caller,
        kept
          .flatMap((step) => step.kept)
          .flatMap(({ id }) => (writes.some(({ entry }) => entry.id === id) ? [] : [{ id, value: 0 }])),
      );
      return writes;
    });
    const able = plans.filter(({ writes }) => !(writes instanceof Failure));
    const failed = plans.flatMap(({ card, writes }) =>
      writes instanceof Failure ? [{ ...card, reason: writes.message }] : [],
    );
    return {
      action: { ...resolvedSelection(action, plans), set, for: action.for },
      writes: able.flatMap(writesOf),
      steps: able.flatMap(({ card }) => steps.get(card.id)!),
      skipped: [...failed, ...skipped].map(({ id, name, reason }) => ({ id, name, reason })),
    };
  }
}
