import type { TypedValues } from '../control/requested-values.js';
import type { Selection } from '../control/selection.js';

type Typed = string | number | boolean;

export interface Comparison {
  id?: string;
  equals?: Typed;
  not_equals?: Typed;
  above?: Typed;
  below?: Typed;
}

export interface Trigger extends Comparison {
  for?: string;
  at?: string;
  offset?: string;
  every?: string;
  days?: string[];
}

export interface Condition extends Comparison {
  after?: string;
  before?: string;
  days?: string[];
}

export interface Action extends Selection {
  id?: string;
  value?: Typed;
  ack?: boolean;
  set?: TypedValues;
  for?: string;
  scene?: string;
  wait?: string;
}

export const RETRIGGER_MODES = ['restart', 'ignore'] as const;

/** A rule as callers send it and read it back. */
export interface Rule {
  name: string;
  description?: string;
  triggers: Trigger[];
  conditions: Condition[];
  actions: Action[];
  retrigger?: (typeof RETRIGGER_MODES)[number];
}

export type Sun = 'sunrise' | 'sunset';
/** Seconds since midnight, or the sun. */
export type TimeOfDay = number | Sun;

export interface Test {
  id: string;
  equals?: ioBroker.StateValue;
  notEquals?: ioBroker.StateValue;
  above?: number;
  below?: number;
}

export type Start = { days?: number[] } & (
  { test: Test; holdMs: number; isButton: boolean } | { cron: string } | { sun: Sun; offsetMs: number }
);

export interface Check {
  test?: Test;
  after?: TimeOfDay;
  before?: TimeOfDay;
  days?: number[];
}

export interface WriteStep {
  id: string;
  value: ioBroker.StateValue;
  ack: boolean;
}

/** A command state to put back later, and the state that reports for it. */
export interface Kept {
  id: string;
  from: string;
  /** From a reported value to the command for it: pairs, or the two ends of each scale. */
  table?: [ioBroker.StateValue, ioBroker.StateValue][];
  scale?: [number, number, number, number];
}

export type Step =
  | WriteStep
  | { waitMs: number }
  | { test: Test; whenMet: WriteStep[]; otherwise: WriteStep[] }
  | { kept: Kept[]; forMs: number };

/** A rule with every name resolved and every value checked. */
export interface Program {
  rule: Rule;
  starts: Start[];
  checks: Check[];
  steps: Step[];
}
