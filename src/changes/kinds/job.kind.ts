import { Injectable } from '@nestjs/common';
import { DAY_MS } from '../../common/time.js';
import { JOBS } from '../../journal/job-record.js';
import { Settings } from '../../settings/settings.js';
import { Store } from '../../store/store.js';
import type { JobStart } from '../change.js';
import type { Impact } from '../effect.js';
import type { EventStep, Step } from '../step.js';
import type { Kind, Reversal } from './kind.js';

/** Starting a job has the effects of all that it is going to do. `JobSteps` then does that. */
@Injectable()
export class JobKind implements Kind<JobStart, EventStep> {
  readonly changes = ['job' as const];
  readonly steps = [];

  constructor(
    private readonly store: Store,
    private readonly settings: Settings,
  ) {}

  subjectOf({ job }: JobStart): string {
    return job.id;
  }

  impactsOf({ instances, question }: JobStart): Impact[] {
    return [{ effects: [{ kind: 'upkeep', instances, question }] }];
  }

  async capture(changes: JobStart[]): Promise<Step[][]> {
    return changes.map(({ job, event }) =>
      event ? [{ kind: 'event', before: null, after: job.title.en, ...event }] : [],
    );
  }

  async apply({ job }: JobStart): Promise<void> {
    await this.store.put(JOBS, job.id, job, Date.now() + this.settings.journalDays * DAY_MS);
  }

  async reverse(): Promise<Reversal[]> {
    return [];
  }

  describe(): [unknown, unknown] {
    return [undefined, undefined];
  }
}
