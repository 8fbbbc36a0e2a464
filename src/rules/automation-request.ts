import { isDeepStrictEqual } from 'node:util';
import { Failure, malformed } from '../common/failure.js';
import { isLoneSunset } from './planning/periods.js';
import { withoutFiller } from './planning/rule-parts.js';
import type { Stamp } from './rule-stamp.js';
import type { Rule, RuleCondition } from './rule.js';
import type { Script } from './script.js';

export interface AutomationRequest extends Partial<Rule> {
  id?: string;
  source?: string;
  enabled?: boolean;
  paused_until?: string;
  replay?: string;
  force?: boolean;
}

export type Content = 'rule' | 'source' | 'none';

export function contentOf(request: AutomationRequest, existing: Script | undefined): Content {
  const { source, triggers, conditions, actions, retrigger, cooldown, name, description, replay } = request;
  if (source?.trim()) {
    if (triggers?.length || conditions?.length || actions?.length) throw malformed('Give a rule or source, not both.');
    if (replay) throw malformed('Only a rule can be replayed, and not source.');
    return 'source';
  }
  if (!existing || triggers || conditions || actions || retrigger || cooldown) return 'rule';
  const isSwitch = (request.enabled ?? request.paused_until) !== undefined && !name && !description && !replay;
  if (isSwitch) return 'none';
  if (existing.stamp) return 'rule';
  throw malformed(
    replay ? 'Only a rule can be replayed, and this is none.' : 'Give the parts of a rule, source, or enabled alone.',
  );
}

export function checkReplaceable(
  { id, kind, stamp, isEncrypted }: Script,
  content: Content,
  force: boolean = false,
): void {
  if (isEncrypted || !['rule', 'javascript', 'typescript'].includes(kind)) {
    throw new Failure(
      'unsupported',
      `${id} is ${isEncrypted ? 'encrypted' : `a ${kind} script`}, which only ioBroker's editor can rewrite.`,
      'It can be enabled, disabled or deleted, and a new automation saved beside it.',
    );
  }
  const loss =
    (stamp?.isEdited && 'was edited by hand') ||
    (stamp && content === 'source' && 'is a rule, which source would replace') ||
    (!stamp && content === 'rule' && 'was written by hand');
  if (loss && !force)
    throw new Failure('already_exists', `${id} ${loss}.`, 'Read it, ask the person, and pass force to overwrite it.');
}

/** In format 1 a lone `after: "sunset"` ended at midnight, and such a condition goes on doing so. */
function withOldEnds(conditions: RuleCondition[], stamp: Stamp | undefined): RuleCondition[] {
  const old = stamp?.format === 1 ? stamp.rule?.conditions.filter(isLoneSunset) : undefined;
  const isOld = (condition: RuleCondition): boolean =>
    old?.some((one) => isDeepStrictEqual(one, withoutFiller(condition))) ?? false;
  return conditions.map((condition) => (isOld(condition) ? { ...condition, before: '24:00' } : condition));
}

/** What is left out stays as it was, so that changing the actions cannot drop a condition. */
export function ruleOf(request: AutomationRequest, { id, stamp }: Pick<Script, 'id' | 'stamp'>): Rule {
  const stored = stamp?.rule;
  return {
    name: request.name?.trim() || (stored?.name ?? id),
    description: request.description ?? stored?.description,
    triggers: request.triggers ?? stored?.triggers ?? [],
    conditions: withOldEnds(request.conditions ?? stored?.conditions ?? [], stamp),
    actions: request.actions ?? stored?.actions ?? [],
    retrigger: request.retrigger ?? stored?.retrigger,
    cooldown: request.cooldown ?? stored?.cooldown,
  };
}
