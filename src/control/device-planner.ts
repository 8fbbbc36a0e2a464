import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import type { StateChange } from '../changes/change.js';
import { attempt, Failure } from '../common/failure.js';
import { TimeSlicer } from '../common/time-slicer.js';
import type { RequestedValues } from '../devices/capabilities/capability.js';
import { SETTINGS } from '../devices/capabilities/index.js';
import type { DeviceCard } from '../devices/home-view.js';
import { Home } from '../devices/home.js';
import type { Readings } from '../devices/slots/readings.js';
import type { Write } from '../devices/slots/slot.js';
import type { DeviceStatus } from '../devices/status/device-status.js';
import { StatusReader } from '../devices/status/status-reader.js';
import { StatePlanner } from '../states/state-planner.js';
import { canDo, writesFor } from './device-writes.js';
import { hasStep, readRequestedValues, type TypedValues } from './requested-values.js';
import { choose, type Selection, type Skipped } from './selection.js';

export interface DeviceRequest extends Selection {
  set: TypedValues;
}

export type DeviceWrite = StateChange & Write;

export interface DevicePlan {
  card: DeviceCard;
  status: DeviceStatus;
  writes: DeviceWrite[] | Failure;
  note?: string;
}

export interface Plans {
  plans: DevicePlan[];
  skipped: Skipped[];
}

type Planner = (now: Readings, requested: RequestedValues) => Write[];

export const writesOf = ({ writes }: DevicePlan): DeviceWrite[] => (writes instanceof Failure ? [] : writes);

/** Works out which states a request would write, for each device or why not. It writes nothing. */
@Injectable()
export class DevicePlanner {
  constructor(
    private readonly home: Home,
    private readonly statuses: StatusReader,
    private readonly states: StatePlanner,
  ) {}

  /** Fails if no device can do what is asked. In a group, one that cannot does not hold up the others. */
  plan(caller: Caller, request: DeviceRequest): Promise<Plans> {
    return this.planWith(caller, request, writesFor);
  }

  /** For a scene, whose writes are fixed now and must be right whenever they are made. */
  planForAnyTime(caller: Caller, request: DeviceRequest): Promise<Plans> {
    return this.planWith(caller, request, (status, requested) => {
      if (hasStep(requested))
        throw new Failure('unsupported', 'A scene cannot take a step such as "+10".', 'Give the value itself.');
      return writesFor(status.timeless(), requested);
    });
  }

  private async planWith(caller: Caller, request: DeviceRequest, planner: Planner): Promise<Plans> {
    const requested = readRequestedValues(request.set);
    const view = await this.home.viewFor(caller);
    const { devices, skipped } = choose(view, request, (device) => canDo(device, requested));
    const plans = await new TimeSlicer().map(await this.statuses.read(caller, devices), (status) => ({
      card: view.cardOf(status.device),
      status,
      note:
        requested.fade && !SETTINGS.get('fade')!.isOffered(status.device.slots)
          ? 'It cannot fade, and was set at once.'
          : undefined,
      writes: attempt(() => this.checked(caller, planner(status, requested))),
    }));
    const [first] = plans;
    if (!(first?.writes instanceof Failure) || plans.some(({ writes }) => !(writes instanceof Failure)))
      return { plans, skipped };
    const others = plans.length > 1 ? ` The other ${plans.length - 1} cannot do it either.` : '';
    throw first.writes.with({}, `${first.card.name}: ${first.writes.message}${others} Nothing was written.`);
  }

  checked(caller: Caller, writes: Write[]): DeviceWrite[] {
    return writes.map(({ entry, value, carries }) => ({
      ...this.states.plan(caller, { id: entry.id, value }),
      carries,
    }));
  }
}
