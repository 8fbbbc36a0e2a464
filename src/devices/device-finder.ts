import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { offsetOf, type PageInfo, pageInfo, type PageRequest, takeFitting } from '../common/paging.js';
import { capabilitiesOf } from './control/capabilities.js';
import type { Condition, DeviceStatus, Value } from './device-status.js';
import type { DeviceCard, DeviceFilter, HomeView } from './home-view.js';
import { Home } from './home.js';
import { isLogged } from './logged.js';
import { StatusReader } from './status-reader.js';

const PAGE_SIZE = 100;

export interface FindRequest extends DeviceFilter, PageRequest {
  query?: string;
  status?: Condition;
}

interface FoundDevice extends DeviceCard {
  capabilities: string[];
  modes?: string[];
  values: Record<string, Value>;
  units?: Record<string, string>;
  /** The ids to give to history_query. */
  logged?: string[];
}

export interface FoundDevices extends PageInfo {
  devices: FoundDevice[];
}

function present(view: HomeView, status: DeviceStatus): FoundDevice {
  const { device } = status;
  const values = status.values();
  const units = status.unitsOf(values);
  const logged = Object.values(device.slots)
    .filter(isLogged)
    .map(({ id }) => id);
  return {
    ...view.cardOf(device),
    capabilities: capabilitiesOf(device),
    modes: device.slots.mode?.labels && Object.values(device.slots.mode.labels).slice(0, 30),
    values,
    units: Object.keys(units).length > 0 ? units : undefined,
    ...status.doubts(),
    logged: logged.length > 0 ? logged : undefined,
  };
}

@Injectable()
export class DeviceFinder {
  constructor(
    private readonly home: Home,
    private readonly statuses: StatusReader,
  ) {}

  async find(caller: Caller, request: FindRequest): Promise<FoundDevices> {
    const { query, status: condition } = request;
    const view = await this.home.viewFor(caller);
    let found = query?.trim() ? view.search(query, request) : view.select(request);
    if (condition)
      found = (await this.statuses.read(caller, found))
        .filter((status) => status.is(condition))
        .map(({ device }) => device);
    const start = offsetOf(request.cursor);
    const window = await this.statuses.read(caller, found.slice(start, start + PAGE_SIZE));
    const devices = takeFitting(window, (status) => present(view, status));
    return { devices, ...pageInfo(found.length, start + devices.length) };
  }
}
