import type { Device } from './model/device.js';
import { statesIn } from './slots/slot.js';

export function stateIdsOf({ slots }: Device): string[] {
  return statesIn(slots).flatMap(({ id, alias }) => (alias ? [id, alias.readId, alias.writeId] : [id]));
}

/** Which device each state belongs to. Most calls see the same devices as the one before, and share its answer. */
export class Owners {
  private devices: readonly Device[] = [];
  private byState = new Map<string, Device>();

  among(devices: readonly Device[]): ReadonlyMap<string, Device> {
    if (devices.length !== this.devices.length || devices.some((device, index) => device !== this.devices[index])) {
      this.devices = devices;
      this.byState = new Map();
      for (const device of devices) for (const id of stateIdsOf(device)) this.byState.set(id, device);
    }
    return this.byState;
  }
}
