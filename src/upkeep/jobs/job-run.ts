import { setTimeout as pause } from 'node:timers/promises';
import { maskText } from '../../access/secrets.js';
import type { JobSteps } from '../../changes/kinds/job-steps.js';
import { asFailure, Failure } from '../../common/failure.js';
import type { JsonRecord } from '../../common/json.js';
import type { Wording } from '../../i18n/wording.js';
import type { CommandResult } from '../../iobroker/command-line.js';
import type { JobRecord } from '../../journal/job-record.js';

const POLL_MS = 500;
const QUOTED_CHARACTERS = 600;

/** The job has seen that it did not succeed. After any other error, it is not known how things stand. */
export class JobFailed extends Failure {
  constructor(message: string, hint: string) {
    super('unavailable', message, hint);
  }
}

/** The change was made, did not hold, and has been taken back. */
export class RolledBack extends JobFailed {}

export function hostSaid({ exitCode, output }: CommandResult): string {
  const said = maskText(output).replace(/\s+/g, ' ').trim().slice(-QUOTED_CHARACTERS);
  return `The host ended with code ${exitCode}${said ? ` and said: ${said}` : '.'}`;
}

/** What a job's work may do. Each step is stored before it is taken, so that a crash shows how far it got. */
export class JobRun {
  constructor(
    readonly job: JobRecord,
    private readonly steps: JobSteps,
    private readonly save: () => Promise<void>,
    /** Fails once the owner has stopped all changes. The way back does not ask. */
    readonly checkNotStopped: () => void,
    private readonly signal: AbortSignal,
  ) {}

  async step(text: Wording): Promise<void> {
    this.signal.throwIfAborted();
    this.job.steps.push({ at: Date.now(), text });
    await this.save();
  }

  learn(facts: JsonRecord): void {
    Object.assign(this.job.facts, facts);
  }

  async command(host: string, ...words: string[]): Promise<CommandResult> {
    this.job.command = { host, at: Date.now() };
    await this.save();
    this.signal.throwIfAborted();
    const result = await this.steps.command(host, words, this.signal);
    this.job.command = undefined;
    return result;
  }

  press(id: string): Promise<void> {
    return this.steps.press(this.job, id);
  }

  putSettingsBack(instance: ioBroker.Object): Promise<void> {
    return this.steps.putSettingsBack(this.job, instance);
  }

  /** Undefined where `look` has found nothing by then. A small host may fail to answer while it installs. */
  async waitFor<T>(ms: number, look: () => Promise<T | undefined>): Promise<T | undefined> {
    for (const deadline = Date.now() + ms; ; await pause(POLL_MS, undefined, { signal: this.signal })) {
      const found = await look().catch((error: unknown) => void asFailure(error));
      if (found !== undefined || Date.now() >= deadline) return found;
    }
  }
}
