import { join } from 'node:path';
import { removeFolder, temporaryFolder } from '../../../bin/cache.js';
import { addGroup, addUser, type GrantedRights } from './accounts.js';
import { configure, DATA_FOLDER, type Configuration } from './configuration.js';
import { Controller } from './controller.js';
import { Database } from './database.js';
import { cachedIoBroker, install, type InstallOptions } from './installation.js';
import { readIoPackage, writeInstanceObjects, type Native } from './instance-objects.js';
import { Instance, type StartOptions } from './instance.js';
import { freePort, LOOPBACK } from './ports.js';
import { copyToRedis } from './redis-databases.js';
import { seedDatabases, type Seed } from './seed.js';

type DeviceAdapterName = 'hm-rpc' | 'shelly' | 'sonoff' | 'zigbee2mqtt';
type AdapterName =
  | 'mcp'
  | 'admin'
  | 'web'
  | 'history'
  | 'scenes'
  | 'javascript'
  | 'ntfy'
  | 'email'
  | 'telegram'
  | 'backitup'
  | 'sql'
  | 'influxdb'
  | DeviceAdapterName;

// Without it, web asks an outside host whether its port can be reached from the internet.
const OFFLINE: Partial<Record<AdapterName, Native>> = { web: { doNotCheckPublicIP: true } };

export interface ScratchOptions extends InstallOptions, Seed {
  /** Each gets an instance at the first start. */
  adapters?: readonly AdapterName[];
  /** The settings of those in which they differ from the defaults. */
  natives?: Partial<Record<AdapterName, Native>>;
  /** Runs all instances inside the controller's process. */
  compact?: boolean;
  /** Keeps objects and states in the empty Redis on this loopback port, as a multihost installation does. */
  redisPort?: number;
}

interface InstanceOptions extends StartOptions {
  common?: Partial<ioBroker.InstanceCommon>;
}

/** A real ioBroker in a folder of its own, on free loopback ports. */
export class ScratchIoBroker {
  readonly db = new Database();
  private readonly controller: Controller;
  private readonly instances = new Map<string, Instance>();
  private readonly instanceCounts = new Map<AdapterName, number>();

  private constructor(
    readonly folder: string,
    private readonly configuration: Configuration,
    private readonly options: ScratchOptions,
  ) {
    this.controller = new Controller(folder, options.signal);
  }

  static async create(options: ScratchOptions = {}): Promise<ScratchIoBroker> {
    const folder = await temporaryFolder();
    try {
      await install(folder, options);
      seedDatabases(join(folder, DATA_FOLDER), options);
      const configuration = await configure(folder, options.compact, options.redisPort);
      if (options.redisPort) await copyToRedis(join(folder, DATA_FOLDER), configuration);
      return new ScratchIoBroker(folder, configuration, options);
    } catch (error) {
      await removeFolder(folder);
      throw error;
    }
  }

  get dataFolder(): string {
    return join(this.folder, DATA_FOLDER);
  }

  get controllerPid(): number {
    return this.controller.pid;
  }

  async start(): Promise<void> {
    this.options.onProgress?.('Starting ioBroker');
    await this.controller.start();
    await this.db.connect(await cachedIoBroker(), this.configuration);
    const missing = (this.options.adapters ?? []).filter((adapter) => !this.instanceCounts.has(adapter));
    await Promise.all(missing.map((adapter) => this.addInstance(adapter, this.options.natives?.[adapter])));
  }

  /** Shuts down in good order and keeps the folder, so that the log can be read and `start` called again. */
  async stop(): Promise<void> {
    await this.db.disconnect();
    await this.controller.stop();
  }

  /** Ends every process at once and deletes the folder. */
  async destroy(): Promise<void> {
    await this.db.disconnect();
    await this.controller.kill();
    await removeFolder(this.folder);
  }

  /** Resolves when the instances that were up are up again. */
  async restartController(): Promise<void> {
    const wereUp: Instance[] = [];
    for (const instance of this.instances.values()) if (await instance.isUp()) wereUp.push(instance);
    await this.stop();
    await this.start();
    for (const instance of wereUp) await this.waitFor(`${instance.id} to come back`, () => instance.isUp());
  }

  /** Adds and starts an instance under a number not used before. A server gets a free port unless given one. */
  async addInstance(adapter: AdapterName, native: Native = {}, options: InstanceOptions = {}): Promise<Instance> {
    const number = this.instanceCounts.get(adapter) ?? 0;
    this.instanceCounts.set(adapter, number + 1);
    const id = `${adapter}.${number}`;
    const ioPackage = readIoPackage(this.folder, adapter);
    const isServer = 'port' in ioPackage.native;
    const settings = {
      common: { ...(this.options.compact && { runAsCompactMode: true, compactGroup: 0 }), ...options.common },
      native: { ...(isServer && { bind: LOOPBACK, port: await freePort() }), ...OFFLINE[adapter], ...native },
    };
    await writeInstanceObjects(this.db, ioPackage, number, settings);
    const readyStateId = isServer ? `${id}.info.connection` : `system.adapter.${id}.alive`;
    const instance = new Instance(id, settings.native, readyStateId, this.db, this.controller);
    this.instances.set(id, instance);
    await instance.start(options);
    return instance;
  }

  /** The handle of an instance that was added here, such as `history.0`. */
  instance(id: string): Instance {
    const instance = this.instances.get(id);
    if (!instance) throw new Error(`There is no instance ${id}`);
    return instance;
  }

  /** Resolves to the user's id. The built-in groups are `administrator` and `user`. */
  addUser(name: string, password: string, groups: string[] = []): Promise<string> {
    return addUser(this.db, name, password, groups);
  }

  /** Resolves to the group's id. Whatever is not granted is denied. */
  addGroup(name: string, granted: GrantedRights): Promise<string> {
    return addGroup(this.db, name, granted);
  }

  /** The log of the controller and all instances, without colours. */
  logText(): string {
    return this.controller.logText();
  }

  /** Polls `condition`, and fails with the end of the log if it never holds. */
  waitFor(what: string, condition: () => boolean | Promise<boolean>): Promise<void> {
    return this.controller.waitFor(what, condition);
  }
}
