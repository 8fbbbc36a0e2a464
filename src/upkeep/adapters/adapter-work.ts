import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { type JsonRecord, textOf } from '../../common/json.js';
import { LIMITS } from '../../common/limits.js';
import { wording } from '../../i18n/wording.js';
import { shortId } from '../../system/inventory.js';
import { BackupMaker } from '../backup-maker.js';
import { type Baseline, Comebacks } from '../comebacks.js';
import { hostSaid, JobFailed, type JobRun, RolledBack } from '../jobs/job-run.js';
import { type AdapterPlan, loadReleases } from './adapter-plan.js';
import { Installations } from './installations.js';

const SEE_LOGS = 'Tell the person. get_logs has all that the host said.';

const versionIn = ({ common }: ioBroker.Object): string => textOf((common as JsonRecord).version);

/** The steps of each job on an adapter. What a command has done is judged by the disk and the objects, never by its exit code. */
@Injectable()
export class AdapterWork {
  constructor(
    private readonly installations: Installations,
    private readonly backups: BackupMaker,
    private readonly comebacks: Comebacks,
  ) {}

  async carryOut(caller: Caller, run: JobRun, plan: AdapterPlan): Promise<void> {
    if (plan.action === 'install' || plan.action === 'add_instance') return this.add(caller, run, plan);
    await this.backups.make(run);
    run.checkNotStopped();
    return plan.to ? this.change(caller, run, plan) : this.remove(run, plan);
  }

  private async add(caller: Caller, run: JobRun, plan: AdapterPlan): Promise<void> {
    const { adapter, host, to } = plan;
    const earlier = new Set(this.installations.instances(adapter).map(({ id }) => id));
    await run.step(to ? wording('job.step.install', { adapter, version: to }) : wording('job.step.add', { adapter }));
    const result = await run.command(host, 'add', to ? `${adapter}@${to}` : adapter);
    const installed = (await this.installedNow(run, plan))?.version;
    const added = (await this.installations.stored(adapter, host)).filter(({ _id: id }) => !earlier.has(id));

    if (added.length === 0 || (to && installed !== to)) {
      const instance = added.length === 0 ? 'no instance was added' : 'it has an instance';
      const present = installed
        ? `${adapter} ${textOf(installed)} is on the host, and ${instance}`
        : `${adapter} was not installed`;
      throw new JobFailed(`${present}. ${hostSaid(result)}`, SEE_LOGS);
    }
    const fresh = (await this.comebacks.before(added)).map(({ id, unwatched }) => ({
      id,
      unwatched,
      wasAlive: false,
      wasConnected: false,
    }));
    await this.comebacks.after(caller, run, fresh);
    run.learn({
      note: 'A new instance has its default settings. configure_instance shows them, and control_instance starts it.',
    });
  }

  private async change(caller: Caller, run: JobRun, plan: AdapterPlan): Promise<void> {
    const { action, adapter, host, from, to, offer } = plan;
    const objects = await this.installations.stored(adapter, host);
    const baselines = await this.comebacks.before(objects);
    await run.step(wording('job.step.install', { adapter, version: to }));
    // Without a version the host checks the dependencies, and heeds a version that the owner has told it to ignore.
    const result = await run.command(
      host,
      'upgrade',
      action === 'update' && to === offer!.version ? adapter : `${adapter}@${to}`,
    );
    const installed = await this.installedNow(run, plan);
    if (installed?.version === from)
      throw new JobFailed(`${adapter} is still at ${from}. ${hostSaid(result)}`, SEE_LOGS);

    const { unmetDependencies } = await loadReleases();
    const isWhole = installed?.version === to && (await this.instancesAreAt(plan, to!));
    const unmet = isWhole ? unmetDependencies(installed!, await this.installations.surroundings(host)) : [];
    const problems = !isWhole
      ? [`it was not installed in full. ${hostSaid(result)}`]
      : unmet.length > 0
        ? unmet
        : await this.comebacks.after(caller, run, baselines);
    if (problems.length > 0) await this.goBack(caller, run, plan, objects, baselines, problems.join('; '));
  }

  /** The new version may have migrated the settings, so they go back too. */
  private async goBack(
    caller: Caller,
    run: JobRun,
    plan: AdapterPlan,
    objects: ioBroker.Object[],
    earlier: Baseline[],
    problem: string,
  ): Promise<never> {
    const { adapter, host, from, to } = plan;
    const baselines = await this.comebacks.beforeGoingBack(run, earlier);
    await run.step(wording('job.step.back', { adapter, version: from }));
    const result = await run.command(host, 'upgrade', `${adapter}@${from}`);
    const failed = `${adapter} ${to} failed: ${problem}.`;
    const needsOwner = 'Tell the person now. They can restore the backup in ioBroker admin.';
    if ((await this.installedNow(run, plan))?.version !== from || !(await this.instancesAreAt(plan, from!)))
      throw new JobFailed(`${failed} Going back to ${from} failed too. ${hostSaid(result)}`, needsOwner);
    for (const present of await this.installations.stored(adapter, host)) {
      const old = objects.find(({ _id: id }) => id === present._id);
      if (old && !isDeepStrictEqual(old.native, present.native)) await run.putSettingsBack(old);
    }
    const remaining = await this.comebacks.after(caller, run, baselines);
    if (remaining.length > 0)
      throw new JobFailed(`${failed} It is back at ${from}, but there too ${remaining.join('; ')}.`, needsOwner);
    throw new RolledBack(`${failed} It was rolled back to ${from}.`, 'Tell the person. Do not retry this version.');
  }

  private async remove(run: JobRun, { action, adapter, host, instances }: AdapterPlan): Promise<void> {
    const subject = action === 'remove' ? adapter : shortId(instances[0]!);
    await run.step(wording('job.step.remove', { subject }));
    const result = await run.command(host, 'del', subject);
    const left = (await this.installations.stored(adapter, host)).filter(({ _id }) =>
      instances.some(({ id }) => id === _id),
    );
    const isOnDisk = action === 'remove' && (await this.installations.onDisk(adapter, host));
    if (left.length === 0 && !isOnDisk) return run.learn({ removed: instances.map(shortId) });
    const rest =
      left.length > 0 ? `${subject} was not removed` : `The instances are gone, but ${adapter} is still on the disk`;
    throw new JobFailed(`${rest}. ${hostSaid(result)}`, SEE_LOGS);
  }

  private async installedNow(run: JobRun, { adapter, host }: AdapterPlan): Promise<JsonRecord | undefined> {
    const look = async (): Promise<[JsonRecord | undefined]> => [await this.installations.onDisk(adapter, host)];
    const [installed] = (await run.waitFor(LIMITS.comebackMs, look)) ?? (await look());
    run.learn({ installed: installed?.version ?? null });
    return installed;
  }

  private async instancesAreAt({ adapter, host }: AdapterPlan, version: string): Promise<boolean> {
    return (await this.installations.stored(adapter, host)).every((object) => versionIn(object) === version);
  }
}
