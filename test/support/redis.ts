import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { vi } from 'vitest';
import { freePort } from '../../src/demo/scratch/ports.js';

/** A redis-server on a free loopback port, whose data outlives `kill` and `start`. */
export class RedisServer {
  process!: ChildProcess;
  private exit?: Promise<unknown>;
  private readonly folder = mkdtempSync(join(tmpdir(), 'redis-'));

  private constructor(
    readonly port: number,
    private readonly flags: string[],
  ) {}

  static async start(lines: string[] = [], flags: string[] = []) {
    const server = new RedisServer(await freePort(), flags);
    const settings = ['bind 127.0.0.1', `port ${server.port}`, `dir ${server.folder}`, ...lines];
    writeFileSync(join(server.folder, 'redis.conf'), settings.join('\n'));
    await server.start();
    return server;
  }

  async start() {
    let output = '';
    this.process = spawn('redis-server', [join(this.folder, 'redis.conf'), ...this.flags]);
    this.process.stdout!.on('data', (chunk) => (output += chunk));
    await once(this.process, 'spawn');
    this.exit = once(this.process, 'exit');
    await vi.waitUntil(() => /Ready to accept|\+monitor/.test(output), 10_000);
  }

  async kill() {
    this.process.kill('SIGKILL');
    await this.exit;
  }

  async remove() {
    await this.kill();
    rmSync(this.folder, { recursive: true });
  }
}
