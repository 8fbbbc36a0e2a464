import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { maskText } from '../access/secrets.js';
import type { Entry } from '../catalog/entry.js';
import { Failure } from '../common/failure.js';
import { textOf } from '../common/json.js';
import { LIMITS } from '../common/limits.js';
import { DAY_MS } from '../common/time.js';
import { wording } from '../i18n/wording.js';
import { ARCHIVE_ENDING } from '../iobroker/backup-folder.js';
import { isCommandWord } from '../iobroker/command-line.js';
import { Messenger } from '../iobroker/messenger.js';
import { StatesDb } from '../iobroker/states-db.js';
import { type BackitupRun, Backups } from '../system/backups.js';
import { shortId } from '../system/inventory.js';
import { JobBook } from './jobs/job-book.js';
import { hostSaid, JobFailed, type JobRun } from './jobs/job-run.js';
import type { JobView } from './jobs/job-view.js';
import { Jobs, type Listener } from './jobs/jobs.js';

const START_MS = 20_000;
const HISTORY_LAG_MS = 5000;
const CREATED = new RegExp(String.raw`[\d_-]+${ARCHIVE_ENDING}`);

function noBackup(reason: string): JobFailed {
  return new JobFailed(
    `No backup was made, and nothing else was changed. ${reason}`,
    'See check_system for the free disk space, and get_logs.',
  );
}

/** A backup counts once the host has unpacked the archive and found its databases whole. */
@Injectable()
export class BackupMaker {
  constructor(
    private readonly jobs: Jobs,
    private readonly book: JobBook,
    private readonly backups: Backups,
    private readonly states: StatesDb,
    private readonly messenger: Messenger,
  ) {}

  create(caller: Caller, listener: Listener): Promise<JobView> {
    return this.jobs.start(caller, listener, async () => {
      const recent = (await this.book.all()).filter(
        ({ tool, startedAt }) => tool === caller.action!.tool && startedAt > Date.now() - DAY_MS,
      );
      if (recent.length >= LIMITS.backupsPerDay)
        throw new Failure(
          'rate_limited',
          `Assistants have asked for ${LIMITS.backupsPerDay} backups within a day, and more could fill the disk.`,
          'See list_backups for the last one.',
        );
      const backitup = await this.runningBackitup();
      return {
        title: wording('job.backup'),
        facts: {},
        findings: { by: backitup ? shortId(backitup) : `host ${this.messenger.hostName}` },
        instances: [],
        event: { id: `system.host.${this.messenger.hostName}`, irreversible: 'A backup changes nothing.' },
        work: (run) => this.make(run),
      };
    });
  }

  async make(run: JobRun): Promise<void> {
    const backitup = await this.runningBackitup();
    const isStopped = !backitup && this.backups.backitups().length > 0;
    const problem = backitup ? await this.byBackitup(run, backitup) : isStopped && 'backitup is not running.';
    if (backitup && !problem) return;
    const host = this.messenger.hostName;
    await run.step(wording('job.step.backup', { by: host }));
    const result = await run.command(host, 'backup');
    const [name] = (result.exitCode === 0 && CREATED.exec(result.output.replaceAll('\n', ''))) || [];
    const fault = name ? await this.faultOf(run, host, name) : hostSaid(result);
    if (fault) throw noBackup(fault);
    const note = problem ? `${problem} So this is the host's own backup, which stays on the host.` : undefined;
    run.learn({ backup: { name, by: `host ${host}`, validated: true, note } });
  }

  private async runningBackitup(): Promise<Entry | undefined> {
    const instances = this.backups.backitups();
    const alive = await this.states.aliveAmong(instances.map(({ id }) => id));
    return instances.find(({ id }) => alive.has(id));
  }

  /** Resolves to what is wrong, if it has left no archive that validates. */
  private async byBackitup(run: JobRun, instance: Entry): Promise<string | undefined> {
    const [by, button] = [shortId(instance), `${shortId(instance)}.oneClick.iobroker`];
    await run.step(wording('job.step.backup', { by }));
    await this.untilIdle(run, instance, button);
    const earlier = new Set((await this.backups.runsOf(instance)).map(({ name }) => name));
    const lastLine = async (): Promise<number | undefined> =>
      (await this.states.getMany([`${by}.output.line`])).get(`${by}.output.line`)?.ts;
    const before = await lastLine();
    await run.press(button);
    if (!(await run.waitFor(START_MS, async () => (await lastLine()) !== before || undefined)))
      return `${by} did not begin.`;
    await this.untilIdle(run, instance, button);
    const made = await run.waitFor<BackitupRun>(HISTORY_LAG_MS, async () =>
      (await this.backups.runsOf(instance)).find(({ name }) => !earlier.has(name)),
    );
    if (!made) return `${by} has told of no new archive.`;
    const { name, storedIn, error } = made;
    const fault = await this.faultOf(run, textOf(instance.extra.host), name);
    const complaint = error && `${by} reports an error: ${maskText(error)}`;
    if (fault) return complaint ?? `The archive of ${by} could not be validated.`;
    run.learn({ backup: { name, by, validated: true, storedIn: error ? undefined : storedIn, note: complaint } });
    return undefined;
  }

  /** The button stays true while a backup is being made, also for one by the schedule, and after a press that it missed. */
  private async untilIdle(run: JobRun, { id }: Entry, button: string): Promise<void> {
    const isIdle = await run.waitFor(LIMITS.hostCommandMs, async () => {
      const states = await this.states.getMany([button, `${id}.alive`]);
      const { val, ts = 0 } = states.get(button) ?? {};
      return (
        val !== true ||
        ts < run.job.startedAt - LIMITS.hostCommandMs ||
        states.get(`${id}.alive`)?.val !== true ||
        undefined
      );
    });
    if (!isIdle) throw noBackup(`backitup has not finished in ${LIMITS.hostCommandMs / 60_000} minutes.`);
  }

  private async faultOf(run: JobRun, host: string, name: string): Promise<string | undefined> {
    if (!isCommandWord(name)) return `The host cannot be asked about an archive named ${name}.`;
    await run.step(wording('job.step.validate', { name }));
    const result = await run.command(host, 'validate', name);
    return result.exitCode === 0 && result.output.includes('Backup OK')
      ? undefined
      : `${name} does not validate. ${hostSaid(result)}`;
  }
}
