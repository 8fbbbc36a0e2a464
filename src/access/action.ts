import { randomUUID } from 'node:crypto';

/** One changing call. It travels with the Caller to the write gate, which records it under this id. */
export interface Action {
  /** Sorts by time. It also names the call in the log. */
  readonly id: string;
  readonly tool: string;
  readonly dryRun?: boolean;
  /** The guarded changes that a person approved when a timer was set. */
  readonly approved?: readonly string[];
  readonly undoes?: string;
  isRecorded?: boolean;
  /** For the result, where the change went ahead although it cannot be undone. */
  warning?: string;
}

let lastTick = 0;

export function newActionId(): string {
  lastTick = Math.max(lastTick + 1, Date.now() * 100);
  return lastTick.toString(36).padStart(10, '0') + randomUUID().slice(0, 6);
}

export function acting<Who extends object>(caller: Who, action: Omit<Action, 'id'>): Who & { action: Action } {
  return { ...caller, action: { id: newActionId(), ...action } };
}
