import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { Catalog } from '../../catalog/catalog.js';
import type { Entry } from '../../catalog/entry.js';
import { instanceOf } from '../../common/ids.js';
import { StatesDb } from '../../iobroker/states-db.js';
import { StateValues } from '../../states/state-values.js';
import type { Device } from '../model/device.js';
import type { States } from '../slots/readings.js';
import { statesIn } from '../slots/slot.js';
import { DeviceStatus } from './device-status.js';

/** One answer for thousands of states would hold up the database, and then this process. */
const DEVICES_PER_READ = 100;

export function statesOf({ main, slots }: Device, only?: ReadonlySet<string>): Entry[] {
  return [
    main,
    ...statesIn(only ? Object.fromEntries(Object.entries(slots).filter(([name]) => only.has(name))) : slots),
  ];
}

@Injectable()
export class StatusReader {
  constructor(
    private readonly catalog: Catalog,
    private readonly values: StateValues,
    private readonly db: StatesDb,
  ) {}

  /** With `only`, the other slots are left without values. */
  async read(caller: Caller, devices: readonly Device[], only?: ReadonlySet<string>): Promise<DeviceStatus[]> {
    const statuses: DeviceStatus[] = [];
    for (let start = 0; start < devices.length; start += DEVICES_PER_READ) {
      const batch = devices.slice(start, start + DEVICES_PER_READ);
      const entries = batch.map((device) => statesOf(device, only));
      const [states, isCutOff] = await Promise.all([
        this.values.readKnown(caller, [...new Set(entries.flat())]),
        this.cutOff(batch.map(({ main }) => main)),
      ]);
      // Where only some statuses of a batch are kept, each must not hold on to the values of all.
      const own = (index: number): States =>
        only ? new Map(entries[index]!.flatMap(({ id }) => (states.has(id) ? [[id, states.get(id)!]] : []))) : states;
      statuses.push(...batch.map((device, index) => new DeviceStatus(device, own(index), isCutOff(device.main))));
    }
    return statuses;
  }

  /** Which of the states nothing stands behind: their adapter has stopped, or their alias has lost its target. */
  async cutOff(states: Entry[]): Promise<(state: Entry) => boolean> {
    const instanceBehind = ({ id, alias }: Entry): string => `system.adapter.${instanceOf(alias?.readId ?? id)}`;
    // An adapter that runs on a schedule is not alive between its runs.
    const daemons = new Set(states.map(instanceBehind).filter((id) => this.catalog.get(id)?.extra.mode === 'daemon'));
    const alive = await this.db.aliveAmong([...daemons]);
    return (state) =>
      (state.alias !== undefined && !this.catalog.get(state.alias.readId)) ||
      (daemons.has(instanceBehind(state)) && !alive.has(instanceBehind(state)));
  }
}
