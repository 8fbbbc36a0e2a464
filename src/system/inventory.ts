import { freemem, hostname, loadavg, platform, totalmem, uptime } from 'node:os';
import { Injectable } from '@nestjs/common';
import { Access } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { ReadGate } from '../access/read-gate.js';
import { Catalog } from '../catalog/catalog.js';
import type { Entry } from '../catalog/entry.js';
import { isRecord, numberOf, textOf, textsOf } from '../common/json.js';
import { translate } from '../common/text.js';
import { Messenger } from '../iobroker/messenger.js';
import { ObjectsDb } from '../iobroker/objects-db.js';
import { StateValues } from '../states/state-values.js';

export interface InstanceView {
  id: string;
  enabled: boolean;
  /** Null where the caller may not read it. */
  alive: boolean | null;
  /** To its device or service; null where the adapter does not say. */
  connected: boolean | null;
  version: string;
  title: string;
  mode: string;
  host: string;
  /** Of its process, while it runs. In compact mode, instances share one. */
  memory_mb?: number;
  cpu_percent?: number;
}

export interface HostView {
  id: string;
  alive: boolean;
  js_controller: string;
  platform: string;
}

export interface AdapterView {
  name: string;
  version: string;
  title: string;
  description: string;
  keywords: string[];
  mode: string;
}

export interface SystemInfo {
  js_controller: string;
  hostname: string;
  platform: string;
  node: string;
  cpu_load: number;
  mem: { total_mb: number; used_mb: number };
  uptime_sec: number;
  instances: number;
  language: string;
  time_zone: string;
  time: string;
}

const megabytes = (bytes: number): number => Math.round(bytes / 1024 ** 2);
export const shortId = ({ id }: Pick<Entry, 'id'>): string => id.replace(/^system\.(?:adapter|host)\./, '');
const titleOf = ({ extra }: Entry, language: string): string => translate(extra.titleLang ?? extra.title, language);

/** Hosts, adapters and instances. */
@Injectable()
export class Inventory {
  constructor(
    private readonly catalog: Catalog,
    private readonly access: Access,
    private readonly readGate: ReadGate,
    private readonly values: StateValues,
    private readonly objects: ObjectsDb,
    private readonly messenger: Messenger,
  ) {}

  async instances(caller: Caller): Promise<InstanceView[]> {
    const instances = this.listed(caller, 'system.adapter', 'instance');
    const states = await this.values.readIds(
      caller,
      instances.flatMap((entry) => [
        ...['alive', 'memRss', 'cpu'].map((key) => `${entry.id}.${key}`),
        `${shortId(entry)}.info.connection`,
      ]),
    );
    return instances.map((entry) => {
      const connection = states.get(`${shortId(entry)}.info.connection`);
      const aliveState = this.catalog.get(`${entry.id}.alive`);
      const isAlive = states.get(`${entry.id}.alive`)?.val === true;
      const measured = (key: string): number | undefined => {
        const value = numberOf(states.get(`${entry.id}.${key}`)?.val);
        return isAlive && value !== undefined ? Math.round(value * 10) / 10 : undefined;
      };
      return {
        id: shortId(entry),
        enabled: entry.extra.enabled === true,
        alive: aliveState && !this.access.canReadState(caller, aliveState) ? null : isAlive,
        connected: connection ? Boolean(connection.val) : null,
        version: textOf(entry.extra.version),
        title: titleOf(entry, this.catalog.language),
        mode: textOf(entry.extra.mode),
        host: textOf(entry.extra.host),
        memory_mb: measured('memRss'),
        cpu_percent: measured('cpu'),
      };
    });
  }

  async hosts(caller: Caller): Promise<HostView[]> {
    const hosts = this.listed(caller, 'system.host', 'host');
    const alive = await this.values.readIds(
      caller,
      hosts.map(({ id }) => `${id}.alive`),
    );
    return Promise.all(
      hosts.map(async (entry) => {
        const os: unknown = (await this.objects.get(entry.id))?.native?.os;
        return {
          id: shortId(entry),
          alive: alive.get(`${entry.id}.alive`)?.val === true,
          js_controller: textOf(entry.extra.installedVersion),
          platform: isRecord(os) ? textOf(os.platform) : '',
        };
      }),
    );
  }

  adapters(caller: Caller, language: string = this.catalog.language): AdapterView[] {
    return this.listed(caller, 'system.adapter', 'adapter').map((entry) => ({
      name: shortId(entry),
      version: textOf(entry.extra.version),
      title: titleOf(entry, language),
      description: translate(entry.extra.desc, language),
      keywords: textsOf(entry.extra.keywords),
      mode: textOf(entry.extra.mode),
    }));
  }

  systemInfo(caller: Caller): SystemInfo {
    this.access.require(caller, 'object.read', 'read system information');
    const host = this.readGate.object(caller, `system.host.${this.messenger.hostName}`);
    return {
      js_controller: textOf(host.extra.installedVersion),
      hostname: hostname(),
      platform: platform(),
      node: process.versions.node,
      cpu_load: Number(loadavg()[0]?.toFixed(2)),
      mem: { total_mb: megabytes(totalmem()), used_mb: megabytes(totalmem() - freemem()) },
      uptime_sec: Math.round(uptime()),
      instances: this.readGate.below(caller, 'system.adapter', 'instance').length,
      language: this.catalog.language,
      time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone,
      time: new Date().toISOString(),
    };
  }

  private listed(caller: Caller, root: string, type: string): Entry[] {
    this.access.require(caller, 'object.list', `list ${type}s`);
    return this.readGate.below(caller, root, type);
  }
}
