import { pointsOf } from '../devices/slots/slot.js';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Policy } from '../access/policy.js';
import { Catalog } from '../catalog/catalog.js';
import { type Entry, nameOf } from '../catalog/entry.js';
import { isVariable } from '../catalog/special-states.js';
import { type DeviceReport, KnownDevices } from '../changes/known-devices.js';
import { deviceName } from '../devices/model/device.js';
import { HomeModel } from '../devices/model/home-model.js';
import { orderIn } from '../devices/slots/orders.js';
import { linksIn, statesIn, type Write } from '../devices/slots/slot.js';
import { DeviceStatus } from '../devices/status/device-status.js';
import { StatusReader } from '../devices/status/status-reader.js';
import { valueInWords } from '../devices/value-words.js';
import { sayIn } from '../i18n/wording.js';
import { StatesDb } from '../iobroker/states-db.js';
import { reportedIn, wayBack } from './way-back.js';

/** Tells the gate what the devices behind some commands are called, what they report, and where. */
@Injectable()
export class DeviceReporter implements OnModuleInit {
  constructor(
    private readonly catalog: Catalog,
    private readonly model: HomeModel,
    private readonly states: StatesDb,
    private readonly statuses: StatusReader,
    private readonly policy: Policy,
    private readonly known: KnownDevices,
  ) {}

  onModuleInit(): void {
    this.known.reportsOn = (writes): Promise<Map<string, DeviceReport>> => this.reportsOn(writes);
    this.known.reportersOf = (state): Entry[] => this.reportersOf(state);
    this.known.nameOf = (state, language = this.catalog.language): string | undefined => {
      const device = this.model.deviceWith(state);
      return device && deviceName(this.model.shownAs(device), language);
    };
    this.known.valueInWords = (state, value, language): string => {
      const own = this.model.deviceWith(state);
      const device = own && this.model.shownAs(own);
      const { aspect, text } = valueInWords(device, state, nameOf(state, language), value, sayIn(language));
      return aspect ? `${aspect}: ${text}` : text;
    };
  }

  /** A temperature follows its set-point too loosely to count. */
  private reportersOf(state: Entry): Entry[] {
    const links = linksIn(this.model.deviceWith(state)?.slots ?? {});
    const own = links.filter(([, { command }]) => command?.entry.id === state.id);
    const aims = own.flatMap(([, { slot }]) =>
      [true, false, 0, 100].flatMap((value) => slot.aims?.(value) ?? []).map(([name]) => name),
    );
    const isLit = own.some(([name, { command }]) => command?.switchesOn || name === 'power');
    const shown = [...own.map(([name]) => name), ...aims, ...(isLit ? ['power', 'brightness', 'consumption'] : [])];
    return links
      .flatMap(([name, link]) => (shown.includes(name) ? pointsOf(link) : []))
      .flatMap(({ entry }) => (entry.id === state.id ? [] : entry));
  }

  private async reportsOn(writes: Write[]): Promise<Map<string, DeviceReport>> {
    await this.model.current();
    const devices = writes.map(({ entry }) => this.model.deviceWith(entry));
    const ids = devices.flatMap((device) => (device ? statesIn(device.slots) : [])).map(({ id }) => id);
    const [stored, isCutOff] = await Promise.all([
      this.states.getMany(ids.filter((id) => !this.policy.isHidden(id))),
      this.statuses.cutOff(writes.map(({ entry }) => entry).filter(({ id }) => !isVariable(id))),
    ]);
    return new Map(
      writes.map((write, index): [string, DeviceReport] => {
        const now = devices[index] && new DeviceStatus(devices[index], stored, isCutOff(write.entry));
        const order = now && orderIn(now.device.slots, write);
        const isOffline = now?.isOffline ?? isCutOff(write.entry);
        if (!order) return [write.entry.id, { isOffline }];
        const back = wayBack(now, write)?.map(({ entry, value }) => ({ id: entry.id, val: value }));
        return [write.entry.id, { val: reportedIn(now, write), back, travels: order.link.slot.travels, isOffline }];
      }),
    );
  }
}
