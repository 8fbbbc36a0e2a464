import type { Origin } from '../access/caller.js';
import type { Collection } from '../store/store.js';

export const OUTCOMES = [
  'done',
  'unconfirmed',
  'offline',
  'partial',
  'failed',
  'refused',
  'unknown',
  'missed',
  'waiting',
  'approved',
  'declined',
  'expired',
  'running',
] as const;
export type ActionOutcome = (typeof OUTCOMES)[number];

export type Confirmation = 'confirmed' | 'unconfirmed' | 'offline';

/** One step of an action as people may see it: shortened, and with secrets masked. */
export interface ChangeSummary {
  kind: string;
  target: string;
  /** Of its device, or else its own, as it was then. */
  name?: string;
  before?: unknown;
  after?: unknown;
  /** Whether the device answered. Absent where nobody waited for that. */
  status?: Confirmation;
}

export interface ActionRecord {
  id: string;
  at: number;
  user: string;
  client: string;
  origin?: Origin;
  tool: string;
  target: string;
  name?: string;
  /** Written as `unknown` before the change, or as `partial` before an undo, so that is what a crash leaves. */
  outcome: ActionOutcome;
  error?: string;
  changes: ChangeSummary[];
  changeCount: number;
  undoable: boolean;
  approvedBy?: string;
  declinedBy?: string;
  undoes?: string;
  /** The undo that began to take it back, and has not got to the end. */
  partlyUndoneBy?: string;
  undoneBy?: string;
  /** What it takes in the store, with what undo needs. */
  bytes: number;
  /** What its further changes take beside that, while they are kept. */
  furtherBytes?: number;
}

/** The outcome of changes that ioBroker has all taken. */
export function outcomeOfMade(changes: ChangeSummary[]): ActionOutcome {
  const statuses = new Set(changes.filter(({ kind }) => kind === 'state').map(({ status }) => status));
  if (statuses.has('offline')) return statuses.size > 1 ? 'partial' : 'offline';
  return statuses.has('unconfirmed') ? 'unconfirmed' : 'done';
}

export const ACTIONS: Collection<ActionRecord> = { name: 'actions' };
/** Sealed, by the action's id. */
export const UNDO_DATA: Collection<string> = { name: 'undo-data' };
/** The changes that an action's record has no room for, by its id. */
export const FURTHER_CHANGES: Collection<ChangeSummary[]> = { name: 'further-changes' };
