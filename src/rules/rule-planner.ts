import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import type { StateChange } from '../changes/change.js';
import { Failure, malformed } from '../common/failure.js';
import { jsonLength } from '../common/json.js';
import { LIMITS } from '../common/limits.js';
import { quote } from '../common/text.js';
import { quotedIds } from '../references/ids-in-text.js';
import { ActionPlanner, type PlannedAction } from './action-planner.js';
import { compileRule } from './compile-rule.js';
import { planEach } from './rule-parts.js';
import type { Program, Rule } from './rule.js';
import { TriggerPlanner } from './trigger-planner.js';

export interface CompiledRule {
  source: string;
  skipped: NonNullable<PlannedAction['skipped']>;
}

/** Hiding a script and finding its usages depend on the index seeing each id in it. */
function checkIndexable({ starts, checks, steps }: Program, writes: StateChange[], source: string): void {
  const mentions = quotedIds(source);
  const tests = [...starts, ...checks, ...steps].flatMap((part) => ('test' in part && part.test ? [part.test] : []));
  const ids = [...tests, ...writes.map(({ entry }) => entry)].map(({ id }) => id);
  const odd = ids.find((id) => !mentions.includes(id));
  if (odd) throw new Failure('unsupported', `A rule cannot use the unusual id ${quote(odd)}.`, 'Use an alias of it.');
}

@Injectable()
export class RulePlanner {
  constructor(
    private readonly triggers: TriggerPlanner,
    private readonly actions: ActionPlanner,
  ) {}

  async compile(caller: Caller, typed: Rule): Promise<CompiledRule> {
    if (typed.triggers.length === 0) throw malformed('A rule needs at least one trigger.');
    if (jsonLength(typed) > LIMITS.ruleCharacters)
      throw new Failure('too_large', `A rule has at most ${LIMITS.ruleCharacters} characters.`, 'Split it.');
    const starts = await planEach('triggers', typed.triggers, (item) => this.triggers.trigger(caller, item));
    const checks = await planEach('conditions', typed.conditions, (item) => this.triggers.condition(caller, item));
    const actions = await planEach('actions', typed.actions, (item) => this.actions.plan(caller, item));
    const writes = actions.flatMap((action) => action.writes);
    if (writes.length === 0) throw malformed('A rule needs at least one action that sets something.');
    if (writes.length > LIMITS.statesPerWrite)
      throw new Failure('too_large', `A rule makes at most ${LIMITS.statesPerWrite} writes.`, 'Split it.');
    const program: Program = {
      rule: {
        ...typed,
        triggers: starts.map(([trigger]) => trigger),
        conditions: checks.map(([condition]) => condition),
        actions: actions.map(({ action }) => action),
      },
      starts: starts.map(([, start]) => start),
      checks: checks.map(([, check]) => check),
      steps: actions.flatMap(({ steps }) => steps),
    };
    const source = compileRule(program);
    checkIndexable(program, writes, source);
    return { source, skipped: actions.flatMap(({ skipped = [] }) => skipped) };
  }
}
