import type { TypedValues } from '../control/requested-values.js';
import type { Selection } from '../control/selection.js';

export type Typed = string | number | boolean;

/** A state by its id or name, or devices with one field of their status. */
export interface Subject extends Selection {
  id?: string;
  measure?: string;
}

/** Another state's value. */
export interface Operand extends Subject {
  offset?: Typed;
}

export interface Comparison extends Subject {
  equals?: Typed | Operand;
  not_equals?: Typed | Operand;
  above?: Typed | Operand;
  below?: Typed | Operand;
  days?: string[];
  day_of_month?: string;
}

export const PRESSES = ['short', 'long', 'double'] as const;
export type Press = (typeof PRESSES)[number];

export interface RuleTrigger extends Comparison {
  for?: string;
  hysteresis?: Typed;
  silent?: string;
  press?: Press;
  button?: string;
  at?: string;
  offset?: string;
  every?: string;
  random?: string;
}

export interface RuleCondition extends Comparison {
  match?: 'any' | 'all';
  for?: string;
  after?: string;
  before?: string;
  from?: string;
  to?: string;
  sun_on?: string;
  any?: RuleCondition[];
  all?: RuleCondition[];
  not?: RuleCondition[];
}

export interface RuleAction extends Subject {
  value?: Typed;
  ack?: boolean;
  copy?: Typed | Operand;
  step?: Typed;
  toggle?: boolean;
  set?: TypedValues;
  for?: string;
  scene?: string;
  wait?: string;
  random?: string;
  notify?: string;
  title?: string;
  to?: string;
  via?: string;
  if?: RuleCondition[];
  then?: RuleAction[];
  else?: RuleAction[];
  wait_until?: RuleCondition[];
  timeout?: string;
  repeat?: RuleAction[];
  until?: RuleCondition[];
  every?: string;
  times?: number;
  remember?: Typed | Selection;
  restore?: Typed | Selection;
}

export const RETRIGGER_MODES = ['restart', 'ignore'] as const;

/** A rule as callers send it and read it back. */
export interface Rule {
  name: string;
  description?: string;
  triggers: RuleTrigger[];
  conditions: RuleCondition[];
  actions: RuleAction[];
  retrigger?: (typeof RETRIGGER_MODES)[number];
  cooldown?: string;
}
