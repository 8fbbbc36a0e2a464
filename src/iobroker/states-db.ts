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

  /** Those that run, of instances and hosts such as `system.adapter.history.0` and `system.host.pi`. */
  async aliveAmong(objectIds: readonly string[]): Promise<Set<string>> {
    const states = await this.getMany(objectIds.map((id) => `${id}.alive`));
    return new Set(objectIds.filter((id) => states.get(`${id}.alive`)?.val === true));
  }

  async isAlive(objectId: string): Promise<boolean> {
    return (await this.aliveAmong([objectId])).size > 0;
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
