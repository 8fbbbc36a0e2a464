import type { FilePath } from '../iobroker/files-db.js';
import type { TimerRecord } from '../journal/timer-record.js';

export interface StoredValue {
  val: ioBroker.StateValue;
  ack: boolean;
}

/** `content` is base64. Of what a change leaves behind, the hash is enough. */
export type FileImage = 'folder' | { size: number; hash: string; content?: string };

interface Transition<Kind extends string, Image> {
  kind: Kind;
  id: string;
  /** Null where there was, or is, nothing. */
  before: Image | null;
  after: Image | null;
  /** Why undo cannot take it back. */
  irreversible?: string;
}

export interface Command {
  id: string;
  val: ioBroker.StateValue;
}

/** `back` is set where writing `before` is not the whole way back: after a button, or for a lamp that forgets its level. */
export type StateStep = Transition<'state', StoredValue> & { back?: Command[] };
export type ObjectStep = Transition<'object', ioBroker.Object>;
/** An id that a delete took out of the enum `id`. */
export type MembershipStep = Transition<'membership', { member: string; index: number }>;
export type FileStep = Transition<'file', FileImage> & { path: FilePath };
export type TimerStep = Transition<'timer', TimerRecord>;
/** Something that happens and leaves nothing to restore. */
export type EventStep = Transition<'event', ioBroker.StateValue>;

/** What one thing was before an action and after it. Stored in the journal, so only ever add to this. */
export type Step = StateStep | ObjectStep | MembershipStep | FileStep | TimerStep | EventStep;
