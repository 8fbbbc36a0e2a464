import { setTimeout as pause } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { CallChannel } from '../../common/call-channel.js';
import { Failure } from '../../common/failure.js';
import { LIMITS } from '../../common/limits.js';
import { quote } from '../../common/text.js';
import { OwnInstance } from '../../iobroker/own-instance.js';
import type { ActionOutcome } from '../../journal/action-record.js';
import { type JobRecord, JOBS, type JobStatus } from '../../journal/job-record.js';
import { Journal } from '../../journal/journal.js';
import { Store } from '../../store/store.js';

const POLL_MS = 250;
const REPORT_EVERY_MS = 5000;
const OUTCOMES: Record<JobStatus, ActionOutcome> = {
  running: 'running',
  done: 'done',
  failed: 'failed',
  rolled_back: 'failed',
  unknown: 'unknown',
};

export const CUT_SHORT = {
  code: 'outcome_unknown',
  message:
    'This adapter ended while the job ran. The host may have finished its last step, but nothing was checked or rolled back after that.',
  hint: 'See list_instances and get_logs for how things stand, and then repeat the job or roll it back.',
} as const;

/** The stored jobs, of this replica and of the others. One whose runner is gone is never given out as running. */
@Injectable()
export class JobBook {
  /** The ids of those that this process is working on. */
  readonly own = new Set<string>();

  constructor(
    private readonly store: Store,
    private readonly journal: Journal,
    private readonly instance: OwnInstance,
  ) {}

  /** Newest first. */
  async all(): Promise<JobRecord[]> {
    return Promise.all((await this.store.list(JOBS, { descending: true })).map(([, job]) => this.settled(job)));
  }

  async get(id: string): Promise<JobRecord> {
    const job = await this.store.get(JOBS, id.trim());
    if (!job) throw new Failure('not_found', `There is no job ${quote(id)}.`, 'See list_jobs without an id.');
    return this.settled(job);
  }

  /** Reports its steps until it ends, or the client must have an answer. */
  async follow(id: string, channel: CallChannel, signal: AbortSignal): Promise<JobRecord> {
    for (let [told, toldAt] = [0, 0]; ; await pause(POLL_MS)) {
      const job = await this.get(id);
      if (job.status !== 'running' || signal.aborted || Date.now() >= channel.answerBy) return job;
      const from = Date.now() - toldAt >= REPORT_EVERY_MS ? job.steps.length - 1 : told;
      for (const { text } of job.steps.slice(from)) {
        channel.report(text.en);
        [told, toldAt] = [job.steps.length, Date.now()];
      }
    }
  }

  async save(job: JobRecord): Promise<void> {
    if (job.status !== 'running') await this.tellJournal(job);
    await this.store.update(JOBS, job.id, () => ({ ...job, aliveAt: Date.now() }));
  }

  private async settled(job: JobRecord): Promise<JobRecord> {
    const isOrphan = ({ id, status, runner, aliveAt }: JobRecord): boolean =>
      status === 'running' &&
      (runner === this.instance.namespace ? !this.own.has(id) : Date.now() - aliveAt > LIMITS.jobSilenceMs);
    if (!isOrphan(job)) return job;
    const ended = await this.store.update<JobRecord>(JOBS, job.id, (present) =>
      isOrphan(present) ? { ...present, status: 'unknown', endedAt: present.aliveAt, failure: CUT_SHORT } : undefined,
    );
    if (ended) await this.tellJournal(ended);
    return ended ?? (await this.store.get(JOBS, job.id)) ?? job;
  }

  private tellJournal({ actionId, status, failure }: JobRecord): Promise<void> {
    return this.journal.amend(actionId, () => ({ outcome: OUTCOMES[status], error: failure?.message }));
  }
}
