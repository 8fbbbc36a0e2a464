import type { Check, Command, Delivery, Origin, Scalar, Step } from './program.js';

// What a rule keeps between two starts of its script, as JSON in a state. It is a stored format.

/** One thing that a run did. */
export interface Deed {
  at: number;
  says: string;
  writes?: { id: string; value: Scalar | null }[];
  text?: string;
  /** The outcome of a test, a wait or a message. */
  result?: 'yes' | 'no' | 'unknown' | 'met' | 'timeout' | 'sent' | 'unconfirmed';
  error?: string;
}

export interface RunRecord {
  number: number;
  at: number;
  trigger: string;
  device?: string;
  value?: string;
  outcome: 'done' | 'waiting' | 'restarted' | 'stopped' | 'busy' | 'cooldown' | 'paused' | 'too_often';
  stoppedBy?: { condition: string; value: string };
  /** In a replay: what it took to be true for lack of a logged value. */
  assumes?: string[];
  deeds: Deed[];
}

/** What has fired. */
export interface Firing {
  says: string;
  origin?: Origin;
  value?: string;
  isLate?: boolean;
}

export interface Run extends Omit<Firing, 'says'> {
  record: number;
  lane: string;
  edition: string;
  /** While it waits, the first of them is that wait. */
  todo: Step[];
  due?: number;
  /** The things that it has set so far. */
  touched: string[];
}

export interface Saved {
  device: string;
  name: string;
  commands: Command[];
}

/** Where its outcome is to be noted. */
interface Receipted {
  record: number;
  at: number;
  says?: string;
}

export type Order = Receipted & (Command | { to: Delivery; text: string; title?: string });

export interface WatchState {
  isArmed: boolean;
  due?: number;
}

export interface Memory {
  format: 1;
  generation: number;
  runs: Run[];
  /** By `remember`, until each of its lanes has restored it. `endsWithRun`: the run that noted it was to restore it. */
  remembered: (Saved & { lanes: string[]; endsWithRun?: boolean })[];
  /** By `for`, until it is due. */
  kept: (Saved & { due: number; record: number; covers: string[]; unless?: Check })[];
  /** Decided, and not yet known to be done. */
  outbox: Order[];
  watches: Record<string, WatchState>;
  lastRunAt?: number;
  records: RunRecord[];
}

/** A run that was begun outside the script, with what it has written. */
export interface Handover extends Pick<Memory, 'runs' | 'remembered' | 'kept'> {
  edition: string;
  record: RunRecord;
  written: Command[];
}

export function emptyMemory(generation: number): Memory {
  return { format: 1, generation, runs: [], remembered: [], kept: [], outbox: [], watches: {}, records: [] };
}
