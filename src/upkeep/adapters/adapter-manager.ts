import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { Failure } from '../../common/failure.js';
import { inEachLanguage, wording } from '../../i18n/wording.js';
import { shortId } from '../../system/inventory.js';
import type { JobView } from '../jobs/job-view.js';
import { type JobOrder, Jobs, type Listener } from '../jobs/jobs.js';
import { AdapterOutlook } from './adapter-outlook.js';
import type { AdapterRequest } from './adapter-plan.js';
import { AdapterPlanner } from './adapter-planner.js';
import { AdapterWork } from './adapter-work.js';

const WAYS_BACK = {
  install: 'manage_adapter with remove takes it away.',
  update: 'manage_adapter with rollback goes back.',
  rollback: 'manage_adapter with update goes forward again.',
  add_instance: 'manage_adapter with remove_instance takes it away.',
  remove_instance: 'Only the backup that was made first still has it.',
  remove: 'Only the backup that was made first still has it.',
};

@Injectable()
export class AdapterManager {
  constructor(
    private readonly jobs: Jobs,
    private readonly planner: AdapterPlanner,
    private readonly outlook: AdapterOutlook,
    private readonly work: AdapterWork,
  ) {}

  manage(caller: Caller, request: AdapterRequest, listener: Listener): Promise<JobView> {
    return this.jobs.start(caller, listener, () => this.orderFor(caller, request));
  }

  private async orderFor(caller: Caller, request: AdapterRequest): Promise<JobOrder> {
    const plan = await this.planner.plan(caller, request);
    const { action, adapter, host, from, to, instances } = plan;
    const { findings, cautions, obstacles } = await this.outlook.of(caller, plan);
    if (obstacles.length > 0 && !caller.action!.dryRun)
      throw new Failure('conflict', `${obstacles.join('; ')}. Nothing was changed.`, 'See to that first.');
    const ids = instances.map(shortId);
    const title = wording(`job.${action}`, { adapter, host, from, to, instance: ids[0] });
    const question = {
      key: JSON.stringify([action, adapter, host, from, to, ids]),
      wording: inEachLanguage((say) => [`${say(title)}.`, ...cautions.map((caution) => say(caution))].join(' ')),
    };
    return {
      title,
      facts: { action, adapter, host, from, to },
      findings,
      instances,
      question,
      event: { id: `system.adapter.${adapter}`, irreversible: WAYS_BACK[action] },
      work: (run) => this.work.carryOut(caller, run, plan),
    };
  }
}
