import { EventEmitter, once } from 'node:events';
import type { Configuration } from './configuration.js';
import { connectClient, type ObjectsClient, type StatesClient } from './database-clients.js';

type StateListener = (id: string, state: ioBroker.State | null) => void;

const OWN_ADDRESS = 'system.adapter.scratch.0';
const REPLY_LIMIT_MS = 10_000;

/** A direct connection to both databases. It checks no rights and resolves no aliases: it shows what is stored. */
export class Database {
  private objects!: ObjectsClient;
  private states!: StatesClient;
  private isConnected = false;
  private readonly events = new EventEmitter().setMaxListeners(0);
  private lastMessageId = 0;

  async connect(installation: string, configuration: Configuration): Promise<void> {
    this.objects = await connectClient(installation, 'objects', { connection: configuration.objects });
    this.states = await connectClient(installation, 'states', {
      connection: configuration.states,
      changeUser: (id: string, state: ioBroker.State | null) => this.events.emit('state', id, state),
      change: (_: string, reply: ioBroker.Message | null) =>
        this.events.emit(`reply ${reply?.callback?.id}`, reply?.message),
    });
    this.isConnected = true;
    await Promise.all([this.states.subscribeUser('*'), this.states.subscribeMessage(OWN_ADDRESS)]);
  }

  async disconnect(): Promise<void> {
    if (!this.isConnected) return;
    this.isConnected = false;
    await Promise.all([this.objects.destroy(), this.states.destroy()]);
  }

  getObject(id: string): Promise<ioBroker.Object | null> {
    return this.objects.getObject(id);
  }

  /** Every object whose id starts with `prefix`. */
  async getObjects(prefix: string): Promise<ioBroker.Object[]> {
    const { rows } = await this.objects.getObjectList({ startkey: prefix, endkey: `${prefix}\u9999` });
    return rows.map(({ value }) => value);
  }

  async setObject(id: string, object: ioBroker.SettableObject | ioBroker.Object): Promise<void> {
    await this.objects.setObject(id, { from: OWN_ADDRESS, ts: Date.now(), ...object });
  }

  /** Deletes one object and its value. */
  async deleteObject(id: string): Promise<void> {
    await Promise.all([this.objects.delObject(id), this.states.delState(id)]);
  }

  getState(id: string): Promise<ioBroker.State | null> {
    return this.states.getState(id);
  }

  async getStates(ids: string[]): Promise<Record<string, ioBroker.State | null>> {
    const states = await this.states.getStates(ids);
    return Object.fromEntries(ids.map((id, index) => [id, states[index] ?? null]));
  }

  /** Without `ack: true` this is a command. */
  async setState(id: string, state: ioBroker.SettableState): Promise<void> {
    await this.states.setState(id, { from: OWN_ADDRESS, ...state });
  }

  /** Reports every write to any state, also across a restart of the controller, until the result is called. */
  onStateChange(listener: StateListener): () => void {
    this.events.on('state', listener);
    return () => this.events.off('state', listener);
  }

  async readFile(adapter: string, path: string): Promise<Buffer> {
    return Buffer.from((await this.objects.readFile(adapter, path)).file);
  }

  /** `adapter` is the id of a `meta` object, such as `0_userdata.0`. */
  writeFile(adapter: string, path: string, content: Buffer | string): Promise<void> {
    return this.objects.writeFile(adapter, path, content);
  }

  /** Hands a live log line to an instance such as `mcp.0`. It does not reach the log file. */
  async pushLog(
    instance: string,
    entry: { from: string; severity: ioBroker.LogLevel; message: string },
  ): Promise<void> {
    await this.states.pushLog(`system.adapter.${instance}`, { ts: Date.now(), ...entry });
  }

  /** Sends a message to an instance such as `history.0` and resolves to its reply. */
  async sendTo(instance: string, command: string, message: unknown): Promise<unknown> {
    const callback = { id: ++this.lastMessageId, message, ack: false, time: Date.now() };
    const [[reply]] = await Promise.all([
      once(this.events, `reply ${callback.id}`, { signal: AbortSignal.timeout(REPLY_LIMIT_MS) }),
      this.states.pushMessage(`system.adapter.${instance}`, { command, message, from: OWN_ADDRESS, callback }),
    ]);
    return reply;
  }
}
