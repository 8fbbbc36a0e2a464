import type { FailureCode } from '../common/failure.js';
import type { JsonRecord } from '../common/json.js';
import type { Wording } from '../i18n/wording.js';
import type { Collection } from '../store/store.js';

export type JobStatus = 'running' | 'done' | 'failed' | 'rolled_back' | 'unknown';

/** Work that outlasts its call. */
export interface JobRecord {
  version: 1;
  id: string;
  actionId: string;
  tool: string;
  title: Wording;
  user: string;
  client: string;
  status: JobStatus;
  startedAt: number;
  endedAt?: number;
  /** The instance that does the work, and its last sign of life. */
  runner: string;
  aliveAt: number;
  steps: { at: number; text: Wording }[];
  /** What a host has been told and has not finished. It goes on when this adapter ends. */
  command?: { host: string; at: number };
  /** What is known so far, such as the versions and the backup. */
  facts: JsonRecord;
  failure?: { code: FailureCode; message: string; hint: string };
}

export const JOBS: Collection<JobRecord> = { name: 'jobs' };
