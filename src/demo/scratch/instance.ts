import type { Controller } from './controller.js';
import type { Database } from './database.js';
import type { Native } from './instance-objects.js';
import { LOOPBACK } from './ports.js';

export interface StartOptions {
  /** Turn this off for an instance that is expected not to come up. */
  waitUntilConnected?: boolean;
}

/**
 * An adapter instance, started and stopped by its `enabled` flag: the controller obeys that at once, while it
 * pauses for seconds before it starts a new or a changed instance.
 */
export class Instance {
  private readonly objectId: string;

  constructor(
    /** Such as `mcp.0`. */
    readonly id: string,
    private native: Native,
    /** The state that turns true once the instance is up. */
    private readonly readyStateId: string,
    private readonly db: Database,
    private readonly controller: Controller,
  ) {
    this.objectId = `system.adapter.${id}`;
  }

  get port(): number {
    return Number(this.native.port);
  }

  /** The origin, without a path. */
  get url(): string {
    return `${this.native.secure === true ? 'https' : 'http'}://${LOOPBACK}:${this.port}`;
  }

  async pid(): Promise<number> {
    const pid = (await this.db.getState(`${this.objectId}.sigKill`))?.val;
    // In compact mode an instance has no process of its own.
    return typeof pid === 'number' && pid > 0 ? pid : this.controller.pid;
  }

  async start({ waitUntilConnected = true }: StartOptions = {}, nativeChanges: Native = {}): Promise<void> {
    const earlierLog = this.controller.logText().length;
    await this.db.setState(this.readyStateId, { val: false, ack: true });
    await this.update(true, nativeChanges);
    if (!waitUntilConnected) return;
    await this.controller.waitFor(`${this.id} to come up`, () => {
      // The end of a killed process takes two lines, and the second may be written after this start was ordered.
      if (this.lifeEvents(earlierLog).join(' ').includes('started terminated'))
        throw this.controller.failure(`${this.id} ended`);
      return this.isUp();
    });
  }

  async isUp(): Promise<boolean> {
    return (await this.db.getState(this.readyStateId))?.val === true;
  }

  async stop(): Promise<void> {
    await this.update(false);
    await this.controller.waitFor(`${this.id} to stop`, () => this.lifeEvents().at(-1) !== 'started');
  }

  /**
   * As `kill -9`, and leaves the instance disabled. The process is frozen first and killed only once the controller
   * waits for its end. A controller that sees both at once keeps its timer, and kills the next process with it.
   */
  async kill(): Promise<void> {
    const pid = await this.pid();
    process.kill(pid, 'SIGSTOP');
    const earlierLog = this.controller.logText().length;
    const stopped = this.stop();
    await this.controller.waitFor(`the controller to stop ${this.id}`, () =>
      this.controller.logText().includes(`${this.objectId} send kill signal`, earlierLog),
    );
    process.kill(pid, 'SIGKILL');
    await stopped;
  }

  async restart(nativeChanges: Native = {}, options?: StartOptions): Promise<void> {
    await this.stop();
    await this.start(options, nativeChanges);
  }

  async remove(): Promise<void> {
    await this.stop();
    const children = [...(await this.db.getObjects(`${this.id}.`)), ...(await this.db.getObjects(`${this.objectId}.`))];
    for (const id of [this.objectId, this.id, ...children.map((child) => child._id)]) await this.db.deleteObject(id);
  }

  /** Only the log tells when the controller has let go of a process; `alive` turns false before that. */
  private lifeEvents(logOffset: number = 0): string[] {
    const event = new RegExp(
      `instance ${this.objectId} (?:in version .*)?(started|terminated) (?:with|in|due|by)`,
      'g',
    );
    return [...this.controller.logText().slice(logOffset).matchAll(event)].map(([, name = '']) => name);
  }

  private async update(enabled: boolean, nativeChanges: Native = {}): Promise<void> {
    const object = await this.db.getObject(this.objectId);
    if (object?.type !== 'instance') throw new Error(`${this.id} does not exist`);
    object.common.enabled = enabled;
    this.native = Object.assign(object.native, nativeChanges);
    await this.db.setObject(this.objectId, object);
  }
}
