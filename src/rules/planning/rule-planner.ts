import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { Catalog } from '../../catalog/catalog.js';
import { storedIdOf } from '../../catalog/entry.js';
import type { StateChange } from '../../changes/change.js';
import { WriteGate } from '../../changes/write-gate.js';
import { Failure, malformed, vanished } from '../../common/failure.js';
import { hashOf } from '../../common/hash.js';
import { instanceOf } from '../../common/ids.js';
import { jsonLength } from '../../common/json.js';
import { LIMITS } from '../../common/limits.js';
import { quote } from '../../common/text.js';
import type { HomeView } from '../../devices/home-view.js';
import { Home } from '../../devices/home.js';
import { quotedIds } from '../../references/ids-in-text.js';
import { deliveriesIn, writesIn } from '../../references/rule-references.js';
import type { Program, Step } from '../../rule-engine/program.js';
import { idsRead } from '../../rule-engine/values.js';
import { Sun } from '../../timers/sun.js';
import { readDuration } from '../../timers/times.js';
import { literal } from '../rule-stamp.js';
import type { Rule } from '../rule.js';
import { ActionPlanner } from './action-planner.js';
import { ConditionPlanner } from './condition-planner.js';
import { Draft, type SkippedDevice } from './draft.js';
import { TriggerPlanner } from './trigger-planner.js';

export interface PlannedRule {
  /** With ids for its names. */
  rule: Rule;
  program: Program;
  skipped: SkippedDevice[];
}

/** Hiding a script and finding its usages depend on the index seeing each id in it. */
function checkIndexable(program: Program): void {
  const mentions = new Set(quotedIds(literal(program)));
  const odd = [...idsRead(program), ...writesIn(program).map(({ write }) => write)].find((id) => !mentions.has(id));
  if (odd) throw new Failure('unsupported', `A rule cannot use the unusual id ${quote(odd)}.`, 'Use an alias of it.');
}

function checkActions(draft: Draft, actions: Step[]): void {
  const writes = writesIn(actions).length;
  if (writes + deliveriesIn(actions).length === 0)
    throw malformed('A rule needs at least one action that sets something or notifies.');
  if (writes > LIMITS.ruleWrites)
    throw new Failure('too_large', `A rule holds at most ${LIMITS.ruleWrites} writes.`, 'Split it.');
  if (draft.remembered.size === 0 && JSON.stringify(actions).includes('{"do":"restore"'))
    throw malformed('restore puts back what remember has noted, and the rule has none.');
}

@Injectable()
export class RulePlanner {
  constructor(
    private readonly catalog: Catalog,
    private readonly home: Home,
    private readonly sun: Sun,
    private readonly triggers: TriggerPlanner,
    private readonly conditions: ConditionPlanner,
    private readonly actions: ActionPlanner,
    private readonly writeGate: WriteGate,
  ) {}

  async plan(caller: Caller, typed: Rule, view?: HomeView): Promise<PlannedRule> {
    if (typed.triggers.length === 0) throw malformed('A rule needs at least one trigger.');
    if (jsonLength(typed) > LIMITS.ruleCharacters)
      throw new Failure('too_large', `A rule has at most ${LIMITS.ruleCharacters} characters.`, 'Split it.');
    const draft = new Draft(caller, view ?? (await this.home.viewFor(caller)), typed.name);
    const [triggers, starts] = await draft.each('triggers', typed.triggers, (item) =>
      this.triggers.plan(draft, item, typed.triggers),
    );
    const [conditions, checks] = await this.conditions.together(draft, 'conditions', typed.conditions);
    const [actions, steps] = await this.actions.each(draft, 'actions', typed.actions);
    checkActions(draft, steps);
    await this.markGuarded(draft);
    const cooldownMs = readDuration(typed.cooldown ?? '0s') || undefined;
    const program: Program = {
      // The same trigger twice would share one hold.
      triggers: starts.filter(({ key }, index) => starts.findIndex((other) => other.key === key) === index),
      conditions: checks,
      actions: steps,
      runsPer: draft.runsPer,
      ignoresWhileBusy: typed.retrigger === 'ignore' || undefined,
      cooldownMs,
      language: draft.words.language,
      place: draft.usesSun ? await this.sun.place() : undefined,
      needs: this.instancesBehind(steps),
      groups: draft.groups,
      limits: {
        runsPerMinute: LIMITS.ruleRunsPerMinute,
        messagesPerHour: LIMITS.ruleMessagesPerHour,
        runsKept: LIMITS.ruleRunsKept,
        lateMs: LIMITS.timerLateMs,
        startMs: LIMITS.timerLateMs,
      },
      generation: 1,
      edition: hashOf(JSON.stringify(steps)).slice(0, 12),
    };
    checkIndexable(program);
    const rule = { ...typed, triggers, conditions, actions, cooldown: cooldownMs ? typed.cooldown : undefined };
    const skipped = [...new Map(draft.skipped.map((one) => [one.id, one])).values()];
    // As JSON, they are what the script will hold.
    return JSON.parse(JSON.stringify({ rule, program, skipped })) as PlannedRule;
  }

  private async markGuarded({ commands }: Draft): Promise<void> {
    const needsApproval = async (changes: StateChange[]): Promise<boolean> =>
      (await this.writeGate.questionsOn(changes)).length > 0;
    if (!(await needsApproval(commands.map(([, change]) => change)))) return;
    for (const [write, change] of commands) if (await needsApproval([change])) write.onTime = true;
  }

  private instancesBehind(steps: Step[]): string[] {
    const written = writesIn(steps).map(({ write }) => {
      const state = this.catalog.get(write);
      if (!state) throw vanished(write);
      return instanceOf(storedIdOf(state)).replace(/^scene\./, 'scenes.');
    });
    const all = new Set([...written, ...deliveriesIn(steps).map(({ instance }) => instance)]);
    return [...all].filter(
      (id) => !id.startsWith('javascript.') && this.catalog.get(`system.adapter.${id}`)?.extra.mode === 'daemon',
    );
  }
}
