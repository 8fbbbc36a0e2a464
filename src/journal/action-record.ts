import type { Collection } from '../store/store.js';

export const OUTCOMES = ['done', 'partial', 'failed', 'refused', 'unknown', 'missed'] as const;
export type ActionOutcome = (typeof OUTCOMES)[number];

/** One step of an action as people may see it: shortened, and with secrets masked. */
export interface ChangeSummary {
  kind: string;
  target: string;
  before?: unknown;
  after?: unknown;
}

export interface ActionRecord {
  id: string;
  at: number;
  user: string;
  client: string;
  tool: string;
  target: string;
  /** Written as `unknown` before the change, so that is what a crash leaves. */
  outcome: ActionOutcome;
  error?: string;
  changes: ChangeSummary[];
  changeCount: number;
  undoable: boolean;
  approvedBy?: string;
  undoes?: string;
  undoneBy?: string;
  /** What it takes in the store, with what undo needs. */
  bytes: number;
}

export const ACTIONS: Collection<ActionRecord> = { name: 'actions' };
/** Sealed, by the action's id. */
export const UNDO_DATA: Collection<string> = { name: 'undo-data' };
