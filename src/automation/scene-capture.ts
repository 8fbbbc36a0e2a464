import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { attempt, Failure } from '../common/failure.js';
import type { DeviceStatus } from '../home/device-status.js';
import { Home } from '../home/home.js';
import type { Slot } from '../home/model/device.js';
import { StatusReader } from '../home/status-reader.js';
import { type StateCommand, StatePlanner } from '../installation/states/state-planner.js';

// A room's scene is its mood. Nobody expects it to unlock the door or start the vacuum cleaner.
const CAPTURED_WITH_A_ROOM = new Set(['light', 'blind', 'socket', 'thermostat', 'fan', 'media']);
const COLOR_SLOTS: Slot[] = ['rgb', 'rgbw', 'hue', 'saturation', 'cie', 'red', 'green', 'blue', 'white'];

export interface Captured {
  commands: StateCommand[];
  /** Devices that were left out, and why. */
  skipped: { name: string; reason: string }[];
}

/** A lamp shows either a colour or a white: the one that was set last. */
function shownColorSlots(status: DeviceStatus): Slot[] {
  const changedAt = (slot: Slot): number => status.stateOf(slot)?.lc ?? 0;
  return Math.max(...COLOR_SLOTS.map(changedAt)) > changedAt('colorTemperature') ? COLOR_SLOTS : ['colorTemperature'];
}

function slotsToKeep(status: DeviceStatus): Slot[] {
  // Writing a level or a colour would switch many lamps on again.
  if (status.power === false) return [status.device.slots.power ? 'power' : 'brightness'];
  return ['power', 'brightness', ...shownColorSlots(status), 'position', 'setpoint', 'volume', 'lock', 'gate'];
}

/** The commands that would bring devices back to how they are now. */
@Injectable()
export class SceneCapture {
  constructor(
    private readonly home: Home,
    private readonly statuses: StatusReader,
    private readonly planner: StatePlanner,
  ) {}

  async capture(caller: Caller, room: string | undefined, names: string[] = []): Promise<Captured> {
    const captured: Captured = { commands: [], skipped: [] };
    if (!room && names.length === 0) return captured;
    const view = await this.home.viewFor(caller);
    const devices =
      names.length > 0
        ? names.map((name) => view.resolve(name, { room }))
        : view.select({ room }).filter(({ type }) => CAPTURED_WITH_A_ROOM.has(type));
    for (const status of await this.statuses.read(caller, [...new Set(devices)])) {
      const commands = attempt(() => this.commandsFor(caller, status));
      if (commands instanceof Failure)
        captured.skipped.push({ name: view.nameOf(status.device), reason: commands.message });
      else captured.commands.push(...commands);
    }
    return captured;
  }

  private commandsFor(caller: Caller, status: DeviceStatus): StateCommand[] {
    if (status.isOffline) throw new Failure('unavailable', 'It is offline, so its values may be stale.', '');
    const commands = slotsToKeep(status).flatMap((slot) => {
      const [entry, value] = [status.device.slots[slot], status.raw(slot)];
      return entry?.writable && value !== undefined ? [{ id: entry.id, value }] : [];
    });
    if (commands.length === 0) throw new Failure('unsupported', 'It has no value that can be set.', '');
    for (const command of commands) this.planner.plan(caller, command);
    return commands;
  }
}
