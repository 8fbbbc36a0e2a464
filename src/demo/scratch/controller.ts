import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { isRunning } from '../../../bin/cache.js';
import { CONTROLLER_FOLDER, controllerEnvironment } from './configuration.js';

const WAIT_LIMIT_MS = 90_000;
const STOP_LIMIT_MS = 20_000;
const POLL_INTERVAL_MS = 100;

/** Ends the controller's process group when the process that started it dies, even by SIGKILL. */
const DIE_WITH_PARENT = `data:text/javascript,process.on('disconnect',()=>process.kill(0,'SIGKILL'))`;

/** The js-controller process. It leads a process group, so that its instances can be ended with it. */
export class Controller {
  private child?: ChildProcess;
  private errorOutput = '';

  constructor(
    private readonly folder: string,
    private readonly signal?: AbortSignal,
  ) {}

  get pid(): number {
    if (!this.child?.pid) throw new Error('The controller is not running');
    return this.child.pid;
  }

  async start(): Promise<void> {
    const earlierLog = this.logText().length;
    this.child = spawn(process.execPath, ['--import', DIE_WITH_PARENT, join(CONTROLLER_FOLDER, 'controller.js')], {
      cwd: this.folder,
      env: controllerEnvironment(),
      detached: true,
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    this.child.stderr?.on('data', (chunk: Buffer) => (this.errorOutput += chunk.toString()));
    await this.waitFor('the controller to start', () => /instances? found/.test(this.logText().slice(earlierLog)));
  }

  /** Lets the instances unload and the databases save. */
  async stop(): Promise<void> {
    if (this.child?.kill('SIGTERM')) {
      await Promise.race([once(this.child, 'exit'), sleep(STOP_LIMIT_MS, undefined, { ref: false })]);
    }
    await this.kill();
  }

  async kill(): Promise<void> {
    const { child } = this;
    this.child = undefined;
    if (!child?.pid || !isRunning(-child.pid)) return;
    const exited = child.exitCode === null && child.signalCode === null ? once(child, 'exit') : undefined;
    process.kill(-child.pid, 'SIGKILL');
    await exited;
  }

  logText(): string {
    const dailyFiles = globSync('log/iobroker.????-??-??.log', { cwd: this.folder }).toSorted();
    return stripVTControlCharacters(dailyFiles.map((file) => readFileSync(join(this.folder, file), 'utf8')).join(''));
  }

  async waitFor(what: string, condition: () => boolean | Promise<boolean>): Promise<void> {
    const deadline = Date.now() + WAIT_LIMIT_MS;
    while (!(await condition())) {
      if (Date.now() > deadline || !isRunning(this.pid)) throw this.failure(`Gave up waiting for ${what}`);
      await sleep(POLL_INTERVAL_MS, undefined, { signal: this.signal });
    }
  }

  failure(summary: string): Error {
    const lastLines = this.logText().split('\n').slice(-25).join('\n');
    return new Error(`${summary}. The log ends:\n${lastLines}${this.errorOutput.slice(-2000)}`);
  }
}
