import type { TypedWishes } from '../../home/control/wishes.js';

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

export interface Action {
  id?: string;
  value?: Typed;
  ack?: boolean;
  target?: string;
  room?: string;
  function?: string;
  type?: string;
  set?: TypedWishes;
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

export type Step = { id: string; value: ioBroker.StateValue; ack: boolean } | { waitMs: number };

/** A rule with every name resolved and every value checked. */
export interface Program {
  rule: Rule;
  starts: Start[];
  checks: Check[];
  steps: Step[];
}
