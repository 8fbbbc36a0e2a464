import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { Policy } from '../../access/policy.js';
import { ReadGate } from '../../access/read-gate.js';
import { toEntry } from '../../catalog/entry.js';
import { changedSettings } from '../../changes/host-questions.js';
import { Failure, vanished } from '../../common/failure.js';
import { hashOf } from '../../common/hash.js';
import type { JsonRecord } from '../../common/json.js';
import { LIMITS } from '../../common/limits.js';
import { pageOf, type PageRequest } from '../../common/paging.js';
import { oneLine } from '../../common/text.js';
import { wording } from '../../i18n/wording.js';
import { ObjectsDb } from '../../iobroker/objects-db.js';
import { InstanceController } from '../../system/instance-controller.js';
import { Installations } from '../adapters/installations.js';
import { type Baseline, Comebacks } from '../comebacks.js';
import { JobFailed, type JobRun, RolledBack } from '../jobs/job-run.js';
import { type JobOrder, Jobs, type Listener } from '../jobs/jobs.js';
import { InstanceSettings } from './instance-settings.js';
import { nameOfField } from './setting-values.js';
import { SettingsPages } from './settings-pages.js';

export interface ConfigureRequest extends PageRequest {
  id: string;
  settings?: JsonRecord;
}

const NO_PAGE =
  'Its settings page is a program of its own, so there are no labels, and a change is checked only for its type.';

@Injectable()
export class InstanceConfigurator {
  constructor(
    private readonly readGate: ReadGate,
    private readonly policy: Policy,
    private readonly objects: ObjectsDb,
    private readonly instances: InstanceController,
    private readonly installations: Installations,
    private readonly pages: SettingsPages,
    private readonly comebacks: Comebacks,
    private readonly jobs: Jobs,
  ) {}

  async configure(caller: Caller, request: ConfigureRequest, listener: Listener): Promise<object> {
    const id = this.instances.resolve(caller, request.id);
    const page = await this.pages.of(id.replace(/\.\d+$/, ''));
    const load = async (): Promise<[ioBroker.Object, InstanceSettings]> => {
      const stored = await this.objects.get(this.readGate.object(caller, `system.adapter.${id}`).id);
      if (!stored) throw vanished(id);
      return [stored, new InstanceSettings(stored, page ?? [], this.policy)];
    };
    const [stored, present] = await load();
    const { settings: typed } = request;
    if (!typed || Object.keys(typed).length === 0) {
      const [settings, info] = pageOf(present.fields, request, (field) => present.view(field));
      return { id, settings, ...info, note: page ? undefined : NO_PAGE };
    }
    if (Object.keys(typed).length > LIMITS.settingsPerCall)
      throw new Failure(
        'too_large',
        `One call changes at most ${LIMITS.settingsPerCall} settings.`,
        'Give only those that change.',
      );
    if (isDeepStrictEqual(present.edited(typed), stored.native)) return { id, status: 'done', changed: [] };
    return this.jobs.start(caller, listener, async () => this.orderFor(caller, id, typed, ...(await load())));
  }

  private async orderFor(
    caller: Caller,
    id: string,
    typed: JsonRecord,
    before: ioBroker.Object,
    settings: InstanceSettings,
  ): Promise<JobOrder> {
    const entry = toEntry(before._id, before);
    await this.installations.hostFor([entry]);
    const edited = settings.edited(typed);
    const native = await settings.sealed(edited, (value) => this.objects.encrypted(value));
    const changed = changedSettings(settings.object, { ...settings.object, native: edited } as ioBroker.Object).map(
      ([path, change]) => {
        const key = path.replace('native.', '');
        return `${nameOfField(settings.fields.find((field) => field.key === key) ?? { key, type: '', labels: [] })}: ${change}`;
      },
    );
    const baselines = await this.comebacks.before([before]);
    return {
      title: wording('job.configure', { instance: id }),
      facts: { id, changed: this.policy.scrub(changed) },
      instances: [entry],
      question: {
        // Not of what is stored: the same secret is encrypted differently each time.
        key: `${before._id} ${hashOf(JSON.stringify(edited))}`,
        wording: wording('job.configure.question', {
          instance: id,
          changes: oneLine(this.policy.scrub(changed).join('; ')),
        }),
      },
      changes: [{ kind: 'object', before, after: { ...before, native } as ioBroker.Object, isUpkeep: true }],
      work: (run) => this.watch(caller, run, before, baselines),
    };
  }

  private async watch(caller: Caller, run: JobRun, before: ioBroker.Object, baselines: Baseline[]): Promise<void> {
    // One that was down before and is down now has lost nothing, and may need several changes to come up.
    const [problem] = await this.comebacks.after(caller, run, baselines);
    if (!problem) return;
    const renewed = await this.comebacks.beforeGoingBack(run, baselines);
    await run.step(wording('job.step.settingsBack'));
    await run.putSettingsBack(before);
    const [remaining] = await this.comebacks.after(caller, run, renewed);
    const failed = `With the new settings ${problem}, so the old ones were put back`;
    throw remaining
      ? new JobFailed(`${failed}. With those too, ${remaining}.`, 'Tell the person now, and see get_logs.')
      : new RolledBack(`${failed}. It runs again.`, 'See the errors in instancesAtFailure.');
  }
}
