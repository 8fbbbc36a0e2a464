import type { Entry } from '../catalog/entry.js';
import type { Wording } from '../i18n/wording.js';
import type { StateWrite } from '../iobroker/database-writer.js';
import type { ExistingFile, FilePath } from '../iobroker/files-db.js';
import type { LogLevel } from '../iobroker/log.js';
import type { GuardedChange } from '../journal/approvals.js';
import type { JobRecord } from '../journal/job-record.js';
import type { TimerRecord } from '../journal/timer-record.js';
import type { Handover } from '../rule-engine/memory.js';
import type { Delivery } from '../rule-engine/program.js';

export interface StateChange {
  kind: 'state';
  /** The state as addressed, which may be an alias, and the value in its terms. */
  entry: Entry;
  value: ioBroker.StateValue;
  /** The state that stores it, and what it stores. */
  target: Entry;
  write: StateWrite;
}

export interface ObjectWrite {
  kind: 'object';
  before?: ioBroker.Object;
  after: ioBroker.Object;
  /** Its code was made here, from a rule or as an alias's formula, and needs no `allowScripts`. */
  isCompiled?: true;
  /** A script in which nothing but ids has changed, which needs none either. */
  swapsIds?: true;
  /** It belongs to a job, and is granted and approved with that. */
  isUpkeep?: true;
  /** It puts back what stood there before, which needs no more permission to be code than it did then. */
  restores?: true;
  /** Why undo cannot take it back. */
  irreversible?: string;
}

export interface ObjectDelete {
  kind: 'object-delete';
  entry: Entry;
}

export interface StateDelete {
  kind: 'state-delete';
  entry: Entry;
}

export interface TimerChange {
  kind: 'timer';
  id: string;
  before?: TimerRecord;
  after?: TimerRecord;
  /** What it is going to write, and when. */
  writes: StateChange[];
  when?: Wording;
}

export interface LogEntry {
  kind: 'log';
  level: LogLevel;
  message: string;
}

export interface Message {
  kind: 'message';
  to: Delivery;
  text: string;
  title?: string;
  /** Set once the adapter has taken it. */
  status?: 'sent' | 'unconfirmed';
}

export interface RunHandover {
  kind: 'run';
  script: Entry;
  handover: Handover;
  /** The steps that the script is left to do. */
  rest: unknown[];
}

export interface JobStart {
  kind: 'job';
  job: JobRecord;
  /** Those that it is going to change or restart. */
  instances: Entry[];
  question?: GuardedChange;
  /** How the journal tells of a job that comes with no other change. */
  event?: { id: string; irreversible: string };
}

export type FileChange =
  | { kind: 'file'; path: FilePath; content: Buffer; replaces?: ExistingFile }
  | { kind: 'file-delete'; file: ExistingFile }
  | { kind: 'file-rename'; file: ExistingFile; contents: ExistingFile[]; to: FilePath }
  | { kind: 'folder'; path: FilePath };

/** One step that alters the installation. */
export type Change =
  | StateChange
  | StateDelete
  | ObjectWrite
  | ObjectDelete
  | FileChange
  | TimerChange
  | LogEntry
  | Message
  | RunHandover
  | JobStart;
