import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { attempt, Failure } from '../../common/failure.js';
import { LIMITS } from '../../common/limits.js';
import type { StateChange } from '../../installation/gate/change.js';
import { StatePlanner } from '../../installation/states/state-planner.js';
import type { DeviceStatus } from '../device-status.js';
import type { DeviceCard, DeviceFilter, HomeView } from '../home-view.js';
import { Home } from '../home.js';
import type { Device, Slot } from '../model/device.js';
import { StatusReader } from '../status-reader.js';
import type { Expectation } from './acknowledgements.js';
import { capabilitiesOf } from './capabilities.js';
import { slotValues } from './slot-values.js';
import { CAPABILITIES, readWishes, type TypedWishes, type Wishes } from './wishes.js';

export interface DeviceRequest extends DeviceFilter {
  target?: string;
  set: TypedWishes;
}

export type DeviceWrite = StateChange & Expectation;

export interface DevicePlan {
  card: DeviceCard;
  status: DeviceStatus;
  writes: DeviceWrite[] | Failure;
}

function checkCapabilities(device: Device, wishes: Wishes): void {
  const capabilities = capabilitiesOf(device);
  const lacking = CAPABILITIES.filter(
    (capability) => wishes[capability] !== undefined && !capabilities.includes(capability),
  );
  if (lacking.length === 0) return;
  const has =
    capabilities.length > 0 ? `It has ${capabilities.join(', ')}.` : 'It only reports, and takes no commands.';
  throw new Failure(
    'unsupported',
    `It has no ${lacking.join(' and no ')}. ${has}`,
    'Use what it has, or tell the person.',
    { capabilities },
  );
}

function groupFor(view: HomeView, request: DeviceFilter): Device[] {
  const devices = view.select(request);
  const typesIn = (among: readonly Device[]): string[] => [
    ...new Set(among.filter((device) => capabilitiesOf(device).length > 0).map(({ type }) => type)),
  ];
  if (!request.type && !request.function) {
    throw new Failure(
      'invalid_argument',
      'Name one device as target, or a group by type. Nothing was written.',
      'Add type; a room alone would switch everything in it.',
      { types: typesIn(devices) },
    );
  }
  if (devices.length === 0) {
    const types = typesIn(view.select({ room: request.room }));
    throw new Failure(
      'not_found',
      'No device fits that room, function and type.',
      'Tell the person, or look with find_devices.',
      { types },
    );
  }
  if (devices.length > LIMITS.devicesPerCommand) {
    throw new Failure(
      'too_large',
      `That is ${devices.length} devices; one call controls at most ${LIMITS.devicesPerCommand}.`,
      'Go room by room.',
    );
  }
  return devices;
}

/** Works out which states a request would write, for each device or why not. It writes nothing. */
@Injectable()
export class DevicePlanner {
  constructor(
    private readonly home: Home,
    private readonly statuses: StatusReader,
    private readonly states: StatePlanner,
  ) {}

  /** Fails if no device can do what is asked. In a group, one that cannot does not hold up the others. */
  async plan(caller: Caller, request: DeviceRequest): Promise<DevicePlan[]> {
    const wishes = readWishes(request.set);
    const view = await this.home.viewFor(caller);
    const devices = request.target?.trim() ? [view.resolve(request.target, request)] : groupFor(view, request);
    const plans = (await this.statuses.read(caller, devices)).map((status) => ({
      card: view.cardOf(status.device),
      status,
      writes: attempt(() => this.writesFor(caller, status, wishes)),
    }));
    const [first] = plans;
    if (!(first?.writes instanceof Failure) || plans.some(({ writes }) => !(writes instanceof Failure))) return plans;
    const others = plans.length > 1 ? ` The other ${plans.length - 1} cannot do it either.` : '';
    throw first.writes.with({}, `${first.card.name}: ${first.writes.message}${others} Nothing was written.`);
  }

  private writesFor(caller: Caller, status: DeviceStatus, wishes: Wishes): DeviceWrite[] {
    const { slots } = status.device;
    checkCapabilities(status.device, wishes);
    return slotValues(status, wishes).map(([slot, value]) => ({
      ...this.states.plan(caller, { id: slots[slot]!.id, value }),
      status: slots[`${slot}Actual` as Slot],
    }));
  }
}
