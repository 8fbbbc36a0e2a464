import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { attempt, Failure } from '../common/failure.js';
import { DevicePlanner, type DeviceRequest, writesOf } from '../control/device-planner.js';
import { choose, type Selection, without } from '../control/selection.js';
import { presentWrites } from '../control/way-back.js';
import { isSettable } from '../devices/capabilities/index.js';
import { type DeviceFilter, given, type HomeView } from '../devices/home-view.js';
import { Home } from '../devices/home.js';
import type { Device } from '../devices/model/device.js';
import type { DeviceStatus } from '../devices/status/device-status.js';
import { StatusReader } from '../devices/status/status-reader.js';
import type { StateCommand } from '../states/state-planner.js';

// A room's scene is its mood. Nobody expects it to unlock the door or start the vacuum cleaner.
const CAPTURED_WITH_A_ROOM = new Set(['light', 'blind', 'socket', 'thermostat', 'fan', 'media']);

export interface Captured {
  commands: StateCommand[];
  /** Devices that were left out, and why. */
  skipped: { name: string; reason: string }[];
}

export interface CaptureRequest extends Selection {
  devices?: string[];
}

function devicesNamed(view: HomeView, name: string, filter: DeviceFilter): Device[] {
  const match = view.match(name, filter);
  const isGroup = match?.isPlural && match.devices.length > 1;
  return isGroup
    ? match.devices.filter(({ type, ungrouped }) => CAPTURED_WITH_A_ROOM.has(type) && !ungrouped)
    : [view.theOne(match, name, filter)];
}

/** The commands for a scene: those that bring devices back to how they are now, or to what is asked. */
@Injectable()
export class SceneCapture {
  constructor(
    private readonly home: Home,
    private readonly statuses: StatusReader,
    private readonly planner: DevicePlanner,
  ) {}

  async capture(caller: Caller, request: CaptureRequest): Promise<Captured> {
    const names = [...given(request.target, request.targets), ...(request.devices ?? [])];
    const isByKind = names.length === 0 && (Boolean(request.function) || given(request.type, request.types).length > 0);
    if (names.length === 0 && !isByKind && given(request.room, request.rooms).length === 0)
      return { commands: [], skipped: [] };
    const view = await this.home.viewFor(caller);

    const chosen = isByKind ? choose(view, request, isSettable) : undefined;
    const devices =
      chosen?.devices.filter(isSettable) ??
      (names.length > 0
        ? names.flatMap((name) => devicesNamed(view, name, request))
        : view.select(request).filter(({ type }) => CAPTURED_WITH_A_ROOM.has(type)));
    const captured: Captured = {
      commands: [],
      skipped: chosen?.skipped.map(({ name, reason }) => ({ name, reason })) ?? [],
    };
    for (const status of await this.statuses.read(caller, without(view, [...new Set(devices)], request.except))) {
      const commands = attempt(() => this.commandsFor(caller, status, names.length > 0));
      if (commands instanceof Failure)
        captured.skipped.push({ name: view.nameOf(status.device), reason: commands.message });
      else captured.commands.push(...commands);
    }
    return captured;
  }

  async asked(caller: Caller, request: DeviceRequest): Promise<Captured> {
    if (request.set.toggle)
      throw new Failure(
        'unsupported',
        'A scene sets fixed values, and cannot toggle.',
        'Say which value it should set.',
      );
    const { plans, skipped } = await this.planner.planForAnyTime(caller, request);
    const commands = plans.flatMap(writesOf).map(({ entry, value }) => ({ id: entry.id, value }));
    if (new Set(commands.map(({ id }) => id)).size < commands.length)
      throw new Failure(
        'unsupported',
        "These lights' fade time would stay in force after the scene.",
        'Leave fade out.',
      );
    const failed = plans.flatMap(({ card, writes }) =>
      writes instanceof Failure ? [{ name: card.name, reason: writes.message }] : [],
    );
    return { commands, skipped: [...failed, ...skipped.map(({ name, reason }) => ({ name, reason }))] };
  }

  private commandsFor(caller: Caller, status: DeviceStatus, isNamed: boolean): StateCommand[] {
    const { ungrouped, polarity } = status.device;
    if (ungrouped && !isNamed) throw new Failure('unsupported', ungrouped.en, '');
    if (polarity === 'unknown') throw new Failure('unsupported', 'It is not known which value opens it.', '');
    if (status.isOffline) throw new Failure('unavailable', 'It is offline, so its values may be stale.', '');
    const writes = this.planner.checked(caller, presentWrites(status));
    if (writes.length === 0) throw new Failure('unsupported', 'It has no value that can be set.', '');
    return writes.map(({ entry, value }) => ({ id: entry.id, value }));
  }
}
