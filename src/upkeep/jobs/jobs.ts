import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import type { Change, JobStart } from '../../changes/change.js';
import { Judge } from '../../changes/judge.js';
import { JobSteps } from '../../changes/kinds/job-steps.js';
import { Locks } from '../../changes/locks.js';
import { WriteGate } from '../../changes/write-gate.js';
import type { CallChannel } from '../../common/call-channel.js';
import { Failure, messageOf } from '../../common/failure.js';
import { Gaps } from '../../common/gaps.js';
import type { JsonRecord } from '../../common/json.js';
import { LIMITS } from '../../common/limits.js';
import { localTime } from '../../common/time.js';
import type { Wording } from '../../i18n/wording.js';
import { Log } from '../../iobroker/log.js';
import { OwnInstance } from '../../iobroker/own-instance.js';
import type { JobRecord } from '../../journal/job-record.js';
import { LogReader } from '../../system/log-reader.js';
import { CUT_SHORT, JobBook } from './job-book.js';
import { JobFailed, JobRun, RolledBack } from './job-run.js';
import { answerFor, type JobView } from './job-view.js';

const STARTING = 'the start of a job';
const COMMAND_IS_OVER = /^iobroker exit |^iobroker\.js-controller version .* starting/;

export interface JobOrder extends Omit<JobStart, 'kind' | 'job'> {
  title: Wording;
  facts: JsonRecord;
  /** What only a dry run shows. */
  findings?: JsonRecord;
  /** Made as the job starts, and taken back by `undo`. */
  changes?: Change[];
  /** Returns once all is done and checked. */
  work(run: JobRun): Promise<void>;
}

/** The client of a call that starts a job. */
export interface Listener {
  channel: CallChannel;
  signal: AbortSignal;
}

/** Runs one job at a time, across replicas: a host runs all the commands that it gets side by side. */
@Injectable()
export class Jobs implements OnModuleInit, OnModuleDestroy {
  private readonly ending = new AbortController();

  constructor(
    private readonly book: JobBook,
    private readonly steps: JobSteps,
    private readonly locks: Locks,
    private readonly judge: Judge,
    private readonly writeGate: WriteGate,
    private readonly instance: OwnInstance,
    private readonly logs: LogReader,
    private readonly log: Log,
  ) {}

  /** So that the journal, too, stops showing a job from before the restart as running. */
  onModuleInit(): void {
    this.book.all().catch(() => {});
  }

  onModuleDestroy(): void {
    this.ending.abort();
  }

  /** `plan` runs once no other job does, so that it starts from what the last one has left. */
  async start(caller: Caller, { channel, signal }: Listener, plan: () => Promise<JobOrder>): Promise<JobView> {
    const id = `job.${caller.action!.id}`;
    await this.locks.during(caller.action!, [STARTING], async () => {
      if (!caller.action!.dryRun) await this.checkIdle(caller);
      const order = await plan();
      const { instances, question, event, facts, findings, changes = [] } = order;
      const job = this.recordOf(id, caller, order);
      this.book.own.add(id);
      try {
        await this.writeGate.commit(caller, [{ kind: 'job', job, instances, question, event }, ...changes], {
          findings: { ...facts, ...findings },
        });
      } catch (error) {
        const isStored = await this.book.get(id).catch(() => undefined);
        if (isStored) await this.end(job, error);
        this.book.own.delete(id);
        throw error;
      }
      void this.carryOut(caller, job, order);
    });
    return answerFor(await this.book.follow(id, channel, signal));
  }

  private recordOf(id: string, { action, user, client }: Caller, { title, facts }: JobOrder): JobRecord {
    return {
      version: 1,
      id,
      actionId: action!.id,
      tool: action!.tool,
      title,
      user,
      client,
      status: 'running',
      startedAt: Date.now(),
      runner: this.instance.namespace,
      aliveAt: Date.now(),
      steps: [],
      facts,
    };
  }

  private async checkIdle(caller: Caller): Promise<void> {
    const [last] = await this.book.all();
    if (last?.status === 'running')
      throw new Failure(
        'conflict',
        `Another job is running: ${last.title.en}. Nothing was started.`,
        `Wait for it with list_jobs and the id ${last.id}.`,
        { job_id: last.id },
      );
    if (!last?.command || Date.now() > last.command.at + LIMITS.hostCommandMs) return;
    const { host, at } = last.command;
    const lines = await this.logs.lines(caller, new Gaps());
    if (lines.some(({ ts, source, message }) => ts >= at && source === `host.${host}` && COMMAND_IS_OVER.test(message)))
      return;
    throw new Failure(
      'conflict',
      `${host} may still be working on a job that was cut short: ${last.title.en}. Nothing was started.`,
      `Try again in a minute. It is given until ${localTime(at + LIMITS.hostCommandMs)}.`,
      { job_id: last.id },
    );
  }

  private async carryOut(caller: Caller, job: JobRecord, order: JobOrder): Promise<void> {
    const save = (): Promise<void> => this.book.save(job);
    const heartbeat = setInterval(() => void save().catch(() => {}), LIMITS.jobSilenceMs / 6).unref();
    const checkNotStopped = (): void => this.judge.checkStopSwitch(caller, []);
    const error = await order.work(new JobRun(job, this.steps, save, checkNotStopped, this.ending.signal)).then(
      () => undefined,
      (cause: unknown) => cause,
    );
    clearInterval(heartbeat);
    // The store closes with the server, and the next start finds the job cut short.
    if (!this.ending.signal.aborted) await this.end(job, error);
    this.book.own.delete(job.id);
  }

  private async end(job: JobRecord, error: unknown): Promise<void> {
    if (error && !(error instanceof Failure)) this.log.fault(`[${job.actionId}] ${job.tool} failed`, error);
    const internal = { ...CUT_SHORT, message: "The job ended with an internal error. ioBroker's log has the details." };
    const { code, message, hint } = error instanceof Failure ? error : internal;
    const isUnknown = !(error instanceof JobFailed) && code !== 'read_only';
    job.status = !error ? 'done' : error instanceof RolledBack ? 'rolled_back' : isUnknown ? 'unknown' : 'failed';
    job.failure = error ? { code: isUnknown ? 'outcome_unknown' : code, message, hint } : undefined;
    job.endedAt = Date.now();
    this.log.write(error ? 'warn' : 'info', `[${job.actionId}] ${job.title.en}, for ${job.user}: ${job.status}`);
    await this.book.save(job).catch((cause: unknown) => this.log.write('warn', `${job.id}: ${messageOf(cause)}`));
  }
}
