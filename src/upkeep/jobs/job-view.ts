import { Failure } from '../../common/failure.js';
import type { JsonRecord } from '../../common/json.js';
import { localTime } from '../../common/time.js';
import type { JobRecord, JobStatus } from '../../journal/job-record.js';

export interface JobView extends JsonRecord {
  job_id: string;
  title: string;
  status: JobStatus;
}

export function viewOf(job: JobRecord): JobView {
  const { id, title, status, user, startedAt, endedAt, steps, facts, failure } = job;
  return {
    job_id: id,
    title: title.en,
    status,
    user,
    started: localTime(startedAt),
    ended: endedAt && localTime(endedAt),
    ...facts,
    steps: steps.map(({ text }) => text.en),
    error: failure?.message,
    hint: status === 'running' ? `It is not done yet. list_jobs with the id ${id} waits for it.` : failure?.hint,
  };
}

/** The answer to the call that started it, which is a failure unless the job is done or still runs. */
export function answerFor(job: JobRecord): JobView {
  const view = viewOf(job);
  if (!job.failure) return view;
  const { error: _error, hint: _hint, ...details } = view;
  throw new Failure(job.failure.code, job.failure.message, job.failure.hint, details);
}
