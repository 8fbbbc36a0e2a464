import type { Caller } from '../access/caller.js';
import type { Collection } from '../store/store.js';

export interface TimerRecord {
  id: string;
  at: number;
  /** Whose rights it fires with. */
  owner: Omit<Caller, 'action' | 'succeeds'>;
  tool: string;
  /** The call to make, with names already resolved to ids. */
  request: Record<string, unknown>;
  /** What it would switch, by name. */
  label: string;
  /** The states that it was going to write when it was set. */
  stateIds: string[];
  /** The keys of the guarded changes that a person approved for it. */
  approved: string[];
  /** It puts devices back to how they were, with the commands in `request.restore`. It fires however late. */
  returns?: true;
  /** The action of the last attempt to fire it. After a crash, the journal tells how far that got. */
  firedAs?: string;
  /** Set once it has been found overdue or cut short. It then never fires, and stays listed for a day. */
  missed?: true;
}

export const TIMERS: Collection<TimerRecord> = { name: 'timers' };
