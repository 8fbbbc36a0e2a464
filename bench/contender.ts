import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { packageRoot } from '../src/demo/scratch/files.js';
import type { Instance } from '../src/demo/scratch/instance.js';
import { ScratchIoBroker } from '../src/demo/scratch/scratch-iobroker.js';
import type { GeneratedHome } from './generated-home.js';

export const OWNER = { username: 'owner', password: 'Secret123' };

/** One server in a scratch ioBroker of its own, with the official client. */
export class Contender {
  tools = new Set<string>();
  private client!: Client;

  private constructor(
    readonly iobroker: ScratchIoBroker,
    private readonly instance: Instance,
    readonly home: GeneratedHome,
    /** It is this checkout, and not what it is compared with. */
    readonly isCurrent: boolean,
  ) {}

  static async create(home: GeneratedHome, adapterSpec?: string): Promise<Contender> {
    const seed = { objects: home.objects, states: home.states, adapterSpec };
    const iobroker = await ScratchIoBroker.create(seed);
    // It keeps its options, and the garbage collector of this process would count as the server's time.
    Object.assign(seed, { objects: [], states: {} });
    await iobroker.start();
    await iobroker.addGroup('readers', { object: { read: true, list: true }, state: { read: true, list: true } });
    await iobroker.addUser('reader', 'Secret123', ['readers']);
    await iobroker.addUser(OWNER.username, OWNER.password, ['administrator']);
    const probe = pathToFileURL(join(packageRoot, 'bench/memory-probe.mjs'));
    probe.searchParams.set('file', join(iobroker.folder, 'memory.json'));
    const common = { nodeProcessParams: ['--expose-gc', `--import=${probe.href}`] };
    return new Contender(
      iobroker,
      await iobroker.addInstance('mcp', { maxWritesPerMinute: 1_000_000 }, { common }),
      home,
      !adapterSpec,
    );
  }

  get url(): string {
    return `${this.instance.url}/mcp`;
  }

  async connect(): Promise<Client> {
    const client = new Client({ name: 'bench', version: '1' });
    // Without its one signal for all requests, on which fetch leaves a listener each until the next collection.
    const send: typeof fetch = (url, init) => fetch(url, init?.method === 'POST' ? { ...init, signal: null } : init);
    await client.connect(new StreamableHTTPClientTransport(new URL(this.url), { fetch: send }));
    return client;
  }

  async stop(): Promise<void> {
    await this.client?.close();
    await this.instance.stop();
  }

  async start(native: Record<string, unknown> = {}): Promise<void> {
    await this.instance.start({}, native);
    this.client = await this.connect();
    this.tools = new Set((await this.client.listTools()).tools.map(({ name }) => name));
  }

  async call<Data>(name: string, args: Record<string, unknown>): Promise<Data> {
    const { content } = await this.client.callTool({ name, arguments: args }, undefined, { timeout: 300_000 });
    const [{ text }] = content as [{ text: string }];
    const { ok, data } = JSON.parse(text) as { ok: boolean; data: Data };
    if (!ok) throw new Error(`${name} failed: ${text}`);
    return data;
  }

  async memory(): Promise<{ rss: number; heap: number }> {
    const file = join(this.iobroker.folder, 'memory.json');
    rmSync(file, { force: true });
    process.kill(await this.instance.pid(), 'SIGUSR2');
    await this.iobroker.waitFor('the memory probe', () => existsSync(file));
    return JSON.parse(readFileSync(file, 'utf8')) as { rss: number; heap: number };
  }

  async destroy(): Promise<void> {
    await this.client?.close();
    await this.iobroker.destroy();
  }
}
