import { Injectable } from '@nestjs/common';
import { reading, writing } from './database-call.js';
import { IoBrokerHost } from './host.js';

/** The quality of the default that the controller stores when an object is created. */
export const NEVER_REPORTED = 0x20;

/** Stored values, with no rights applied. Aliases have none: resolve them first. */
@Injectable()
export class StatesDb {
  constructor(private readonly host: IoBrokerHost) {}

  async getMany(ids: Iterable<string>): Promise<Map<string, ioBroker.State>> {
    const wanted = [...new Set(ids)];
    if (wanted.length === 0) return new Map();
    const states = await reading(this.host.adapter.getForeignStatesAsync(wanted));
    return new Map(Object.entries(states).filter(([, state]) => state));
  }

  async ping(ms: number): Promise<void> {
    const { adapter, namespace } = this.host;
    const probes = [
      adapter.getForeignStatesAsync([`${namespace}.info.connection`]),
      adapter.getForeignObjectAsync('system.config'),
    ];
    await reading(Promise.all(probes), ms);
  }

  async setOwn(name: string, val: ioBroker.StateValue): Promise<void> {
    await writing(this.host.adapter.setForeignStateAsync(`${this.host.namespace}.${name}`, { val, ack: true }));
  }
}
