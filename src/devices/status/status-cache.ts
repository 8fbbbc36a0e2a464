import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { merge, type Subscription } from 'rxjs';
import type { Caller } from '../../access/caller.js';
import { Catalog } from '../../catalog/catalog.js';
import { memoized } from '../../common/memoized.js';
import { Connection } from '../../iobroker/connection.js';
import type { StateChange } from '../../iobroker/host.js';
import { StateFeed } from '../../iobroker/state-feed.js';
import { StatesDb } from '../../iobroker/states-db.js';
import type { Device } from '../model/device.js';
import type { DeviceStatus } from './device-status.js';
import { statesOf, StatusReader } from './status-reader.js';

/** Up to here, reading everything anew is fast enough. */
const UNCACHED_DEVICES = 300;

/** What `DeviceStatus.is` and a room's climate look at. */
const SUMMARY_SLOTS = new Set(
  `power brightness mode cleaning playing position gate contact tilted lock jammed smoke leak intrusion reachable
  unreachable battery lowBattery temperature humidity setpoint`.split(/\s+/),
);

interface Kept {
  device: Device;
  /** Absent while it is being read. */
  status?: DeviceStatus;
}

/** For a summary of a large building: reads only the devices that have reported since the last time. */
@Injectable()
export class StatusCache implements OnModuleDestroy {
  private readonly kept = new Map<string, Kept>();
  private readonly devicesByState = new Map<string, string[]>();
  private following?: Subscription;

  constructor(
    private readonly catalog: Catalog,
    private readonly connection: Connection,
    private readonly feed: StateFeed,
    private readonly db: StatesDb,
    private readonly reader: StatusReader,
  ) {}

  onModuleDestroy(): void {
    this.following?.unsubscribe();
  }

  /** A caller who may not read all of a device has a copy of it, and so never gets what was read for another. */
  async read(caller: Caller, devices: readonly Device[]): Promise<DeviceStatus[]> {
    if (devices.length <= UNCACHED_DEVICES) return this.reader.read(caller, devices, SUMMARY_SLOTS);
    this.follow();
    await this.feed.flowing();
    // A round trip fails where the database is gone, and lets the news of earlier writes arrive.
    await this.db.isAlive('system.adapter.admin.0');
    const statuses = devices.map((device) => {
      const kept = this.kept.get(device.id);
      return kept?.device === device ? kept.status : undefined;
    });
    const missing = devices.filter((_, index) => !statuses[index]);
    const places = missing.map((device) => this.reserve(device));
    const read = await this.reader.read(caller, missing, SUMMARY_SLOTS);
    // A place that was given up meanwhile is no longer in `kept`.
    places.forEach((place, index) => (place.status = read[index]));
    let next = 0;
    return statuses.map((status) => status ?? read[next++]!);
  }

  private reserve(device: Device): Kept {
    for (const { id, alias } of statesOf(device, SUMMARY_SLOTS)) {
      const deviceIds = memoized(this.devicesByState, alias?.readId ?? id, () => [device.id]);
      if (!deviceIds.includes(device.id)) deviceIds.push(device.id);
    }
    const place = { device };
    this.kept.set(device.id, place);
    return place;
  }

  private follow(): void {
    if (this.following) return;
    this.following = this.feed.all.subscribe((change) => this.note(change));
    this.following.add(merge(this.catalog.changes, this.connection.regained).subscribe(() => this.forgetAll()));
  }

  private note({ id, state }: StateChange): void {
    const isHeartbeat = state?.val === true && state.lc !== state.ts;
    if (id.startsWith('system.adapter.') && id.endsWith('.alive') && !isHeartbeat) this.forgetAll();
    for (const deviceId of this.devicesByState.get(id) ?? []) this.kept.delete(deviceId);
  }

  private forgetAll(): void {
    this.kept.clear();
    this.devicesByState.clear();
  }
}
