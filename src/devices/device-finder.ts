import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { Catalog } from '../catalog/catalog.js';
import { offsetOf, type PageInfo, pageInfo, type PageRequest, takeFitting } from '../common/paging.js';
import { actionsOf, capabilitiesOf } from './capabilities/index.js';
import type { DeviceCard, DeviceFilter, HomeView } from './home-view.js';
import { Home } from './home.js';
import { hasHistory } from './logged.js';
import type { Device } from './model/device.js';
import { choicesOf } from './slots/labels.js';
import { type Link, statesIn, type Value } from './slots/slot.js';
import type { Condition, DeviceStatus } from './status/device-status.js';
import { StatusReader } from './status/status-reader.js';

const PAGE_SIZE = 100;

export interface FindRequest extends DeviceFilter, PageRequest {
  query?: string;
  status?: Condition;
}

interface FoundDevice extends DeviceCard {
  capabilities: string[];
  actions?: string[];
  modes?: string[];
  fan_speeds?: string[];
  values: Record<string, Value>;
  since?: string;
  /** Why it is left out of groups, or cannot be locked or moved. */
  note?: string;
  units?: Record<string, string>;
  /** The ids to give to history_query. */
  logged?: string[];
}

export interface FoundDevices extends PageInfo {
  devices: FoundDevice[];
}

const unlessEmpty = (list: string[]): string[] | undefined => (list.length > 0 ? list : undefined);

function choicesIn(link: Link | undefined): string[] | undefined {
  return (
    link?.command &&
    unlessEmpty(
      choicesOf(link.command)
        .map(([, label]) => label)
        .slice(0, 30),
    )
  );
}

function noteOn({ polarity, ungrouped }: Device): string | undefined {
  if (polarity === 'unknown') return 'It is not known which value opens it.';
  return ungrouped && `Not switched with groups. ${ungrouped.en}`;
}

function present(catalog: Catalog, view: HomeView, status: DeviceStatus): FoundDevice {
  const { device } = status;
  const values = status.values();
  const units = status.unitsOf(values);
  const logged = statesIn(device.slots)
    .filter((entry) => hasHistory(catalog, entry))
    .map(({ id }) => id);
  return {
    ...view.cardOf(device),
    capabilities: capabilitiesOf(device.slots),
    actions: unlessEmpty(actionsOf(device.slots)),
    modes: choicesIn(device.slots.mode),
    fan_speeds: choicesIn(device.slots.fanSpeed),
    values,
    since: status.since,
    note: noteOn(device),
    units: Object.keys(units).length > 0 ? units : undefined,
    ...status.doubts(),
    logged: unlessEmpty(logged),
  };
}

@Injectable()
export class DeviceFinder {
  constructor(
    private readonly catalog: Catalog,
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
    const devices = takeFitting(window, (status) => present(this.catalog, view, status));
    return { devices, ...pageInfo(found.length, start + devices.length) };
  }
}
