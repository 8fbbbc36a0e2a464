import { Injectable } from '@nestjs/common';
import { Catalog } from '../../catalog/catalog.js';
import type { Entry } from '../../catalog/entry.js';
import { Failure } from '../../common/failure.js';
import { commonOf, isRecord, type JsonRecord, textOf } from '../../common/json.js';
import { quote } from '../../common/text.js';
import { Messenger } from '../../iobroker/messenger.js';
import { ObjectsDb } from '../../iobroker/objects-db.js';
import { StatesDb } from '../../iobroker/states-db.js';
import { shortId } from '../../system/inventory.js';
import type { Surroundings } from './releases.js';

/** What is installed on which host. It knows nothing of rights. */
@Injectable()
export class Installations {
  constructor(
    private readonly catalog: Catalog,
    private readonly objects: ObjectsDb,
    private readonly states: StatesDb,
    private readonly messenger: Messenger,
  ) {}

  instances(adapter?: string, host?: string): Entry[] {
    return this.catalog
      .below(adapter ? `system.adapter.${adapter}` : 'system.adapter')
      .filter(({ type, extra }) => type === 'instance' && (!host || extra.host === host));
  }

  /** As the database has them now, also right after a host's command. */
  async stored(adapter: string | undefined, host?: string): Promise<ioBroker.Object[]> {
    await this.objects.caughtUp();
    const found = await Promise.all(this.instances(adapter, host).map(({ id }) => this.objects.get(id)));
    return found.filter((object) => object !== undefined);
  }

  /** The `common` of the package on the host's disk. The objects only tell what was last uploaded, from any host. */
  async onDisk(adapter: string, host: string): Promise<JsonRecord | undefined> {
    const found = await this.messenger.askHost(`system.host.${host}`, 'getInstalledAdapter', adapter);
    return isRecord(found) && isRecord(found.common) ? found.common : undefined;
  }

  /** The one that is named, else the one where these instances are, else this server's. It must be running. */
  async hostFor(instances: Entry[], typed?: string): Promise<string> {
    const all = this.catalog
      .below('system.host')
      .filter(({ type }) => type === 'host')
      .map(shortId);
    const wanted = typed
      ?.trim()
      .toLowerCase()
      .replace(/^system\.host\./, '');
    const used = [...new Set(instances.map(({ extra }) => textOf(extra.host)))];
    const [host, other] = wanted
      ? all.filter((name) => name.toLowerCase() === wanted)
      : used.length > 0
        ? used
        : [this.messenger.hostName];
    const hint = 'Pass one of the candidates as host.';
    if (!host) throw new Failure('not_found', `There is no host ${quote(typed)}.`, hint, { candidates: all });
    if (other) throw new Failure('ambiguous', 'It is installed on several hosts.', hint, { candidates: used });
    if (await this.states.isAlive(`system.host.${host}`)) return host;
    throw new Failure('unavailable', `The host ${host} is not running. Nothing was changed.`, 'See list_hosts.');
  }

  async surroundings(host: string): Promise<Surroundings> {
    const object = await this.objects.get(`system.host.${host}`);
    const { process: runtime, os } = (object?.native ?? {}) as Partial<ioBroker.HostNative>;
    return {
      host,
      controller: textOf(commonOf(object).installedVersion),
      node: textOf(runtime?.versions?.node),
      platform: textOf(os?.platform),
      instances: this.instances().map((entry) => ({
        adapter: shortId(entry).replace(/\.\d+$/, ''),
        host: textOf(entry.extra.host),
        version: textOf(entry.extra.version),
      })),
    };
  }
}
