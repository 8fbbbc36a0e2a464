import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Policy } from '../access/policy.js';
import { type DeviceReport, DeviceReports } from '../changes/undo/device-reports.js';
import { HomeModel } from '../devices/model/home-model.js';
import { orderIn } from '../devices/slots/orders.js';
import { Readings } from '../devices/slots/readings.js';
import { statesIn, type Write } from '../devices/slots/slot.js';
import { StatesDb } from '../iobroker/states-db.js';
import { reportedIn, wayBack } from './way-back.js';

/** Tells undo, and whoever asks for a previous value, what the devices behind some commands report. */
@Injectable()
export class DeviceReporter implements OnModuleInit {
  constructor(
    private readonly model: HomeModel,
    private readonly states: StatesDb,
    private readonly policy: Policy,
    private readonly reports: DeviceReports,
  ) {}

  onModuleInit(): void {
    this.reports.learnFrom((writes) => this.reportsOn(writes));
  }

  private async reportsOn(writes: Write[]): Promise<Map<string, DeviceReport>> {
    await this.model.current();
    const owned = writes.flatMap((write) => {
      const device = this.model.deviceWith(write.entry);
      const order = device && orderIn(device.slots, write);
      return order ? [{ write, device, order }] : [];
    });
    if (owned.length === 0) return new Map();
    const ids = new Set(owned.flatMap(({ device }) => statesIn(device.slots).map(({ id }) => id)));
    const stored = await this.states.getMany([...ids].filter((id) => !this.policy.isHidden(id)));
    return new Map(
      owned.map(({ write, device, order }) => {
        const now = new Readings(device, stored);
        const back = wayBack(now, write)?.map(({ entry, value }) => ({ id: entry.id, val: value }));
        return [write.entry.id, { val: reportedIn(now, write), back, travels: order.link.slot.travels }];
      }),
    );
  }
}
