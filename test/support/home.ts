import { afterAll, beforeAll, expect } from 'vitest';
import { type DemoHome, startDemoHome } from '../../src/demo/demo-home.js';
import type { Instance } from '../../src/demo/scratch/instance.js';
import { Assistant, type ConnectOptions } from './clients.js';

type HomeOptions = NonNullable<Parameters<typeof startDemoHome>[0]>;

/** The demo home on a real controller, with `mcp.0` and a connected client. */
export class TestHome {
  demo!: DemoHome;
  mcp!: Instance;
  ai!: Assistant;
  private readonly clients: Assistant[] = [];

  get iobroker() {
    return this.demo.iobroker;
  }

  /** A direct connection to the databases, as a witness that does not go through the server. */
  get db() {
    return this.demo.iobroker.db;
  }

  async value(id: string) {
    return (await this.db.getState(id))?.val;
  }

  async connect(options: ConnectOptions & { to?: Instance; path?: string } = {}) {
    const client = await Assistant.connect(`${(options.to ?? this.mcp).url}${options.path ?? '/mcp'}`, options);
    this.clients.push(client);
    return client;
  }

  /** Every value that this server wrote while `work` ran, by id. */
  async writesDuring(work: () => Promise<unknown>) {
    const writes: Record<string, unknown> = {};
    await this.caughtUp();
    const off = this.db.onStateChange((id, state) => {
      if (state?.from?.startsWith('system.adapter.mcp.') && !/^(system|mcp)\./.test(id)) writes[id] = state.val;
    });
    try {
      await work();
      await this.caughtUp();
    } finally {
      off();
    }
    return writes;
  }

  /** Changes arrive in order, so once a write of our own is back, every earlier one has been seen. */
  private async caughtUp() {
    const val = crypto.randomUUID();
    const fence = Promise.withResolvers<void>();
    const off = this.db.onStateChange((_, state) => state?.val === val && fence.resolve());
    await this.db.setState('test.0.fence', { val });
    await fence.promise;
    off();
  }

  async stop() {
    await Promise.all(this.clients.map((client) => client.close()));
    const log = this.iobroker.logText();
    await this.demo.stop();
    expect(
      log.split('\n').filter((line) => /error: mcp\.\d+ .*(failed: |[Uu]nhandled|[Uu]ncaught)/.test(line)),
    ).toEqual([]);
  }
}

/**
 * Starts a home before the file's tests and ends it after them. Other adapters run only where a test names them. All
 * share the controller's process, which saves seconds at each start, unless a file needs `compact: false`.
 */
export function useHome(options: HomeOptions = {}, native: Record<string, unknown> = { allowObjectChange: true }) {
  const home = new TestHome();
  beforeAll(async () => {
    home.demo = await startDemoHome({ drift: false, adapters: [], compact: true, historyDays: 7, ...options });
    home.mcp = await home.iobroker.addInstance('mcp', { maxWritesPerMinute: 100_000, ...native });
    home.ai = await home.connect();
  });
  afterAll(() => home.stop());
  return home;
}

export function stateObject(id: string, common: object = {}, rest: object = {}) {
  const defaults = { name: id.split('.').at(-1), type: 'number', role: 'state', read: true, write: true };
  return { _id: id, type: 'state', common: { ...defaults, ...common }, native: {}, ...rest } as ioBroker.StateObject;
}

export function object(_id: string, type: string, common: object, native = {}): any {
  return { _id, type, common, native };
}
