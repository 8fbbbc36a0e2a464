import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { Catalog } from '../../catalog/catalog.js';
import type { Entry } from '../../catalog/entry.js';
import { instanceOf } from '../../common/ids.js';
import { StatesDb } from '../../iobroker/states-db.js';
import { StateValues } from '../../states/state-values.js';
import type { Device } from '../model/device.js';
import { statesIn } from '../slots/slot.js';
import { DeviceStatus } from './device-status.js';

@Injectable()
export class StatusReader {
  constructor(
    private readonly catalog: Catalog,
    private readonly values: StateValues,
    private readonly db: StatesDb,
  ) {}

  async read(caller: Caller, devices: readonly Device[]): Promise<DeviceStatus[]> {
    const entries = devices.flatMap(({ main, slots }) => [main, ...statesIn(slots)]);
    const [states, isCutOff] = await Promise.all([
      this.values.readKnown(caller, [...new Set(entries)]),
      this.cutOff(devices.map(({ main }) => main)),
    ]);
    return devices.map((device) => new DeviceStatus(device, states, isCutOff(device.main)));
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
