import { Injectable } from '@nestjs/common';
import { Failure } from '../../common/failure.js';
import type { Check } from '../../rule-engine/program.js';
import { readDuration, wrong } from '../../timers/times.js';
import type { RuleCondition } from '../rule.js';
import { Comparisons, subjectWords } from './comparisons.js';
import type { Draft, Planned } from './draft.js';
import { PERIOD, periodOf } from './periods.js';
import { candidatesOf, COMPARISONS, hasAny, kindOf, SUBJECT } from './rule-parts.js';

const KINDS = { any: [], all: [], not: [], id: [...SUBJECT, ...COMPARISONS, 'match', 'for', ...PERIOD], after: PERIOD };

const saysOf = (check: Check): string =>
  'of' in check && check.is !== 'none' && check.of.length > 1 ? `(${check.says})` : check.says!;

/** Checks conditions against the installation, wherever in a rule they stand. */
@Injectable()
export class ConditionPlanner {
  constructor(private readonly comparisons: Comparisons) {}

  private each(draft: Draft, list: string, items: RuleCondition[]): Promise<Planned<RuleCondition[], Check[]>> {
    return draft.each(list, items, (item) => this.plan(draft, item));
  }

  /** For a list of which all must hold. There, an `after` and a `before` of their own make one period. */
  async together(draft: Draft, list: string, items: RuleCondition[]): Promise<Planned<RuleCondition[], Check[]>> {
    const [stored, checks] = await this.each(draft, list, items);
    const [start, end] = ['after', 'before'].map((key) =>
      stored.findIndex((item) => Object.keys(item).join() === key),
    ) as [number, number];
    if (start < 0 || end < 0) return [stored, checks];
    return [stored, checks.with(start, periodOf(draft, { ...stored[start], ...stored[end] })).toSpliced(end, 1)];
  }

  /** One check that holds when all of them do. */
  async all(draft: Draft, list: string, items: RuleCondition[]): Promise<Planned<RuleCondition[], Check>> {
    const [stored, checks] = await this.together(draft, list, items);
    return [stored, this.joined(draft, 'all', checks)];
  }

  private async plan(draft: Draft, typed: RuleCondition): Promise<Planned<RuleCondition, Check>> {
    const isOfValue = hasAny(typed, SUBJECT);
    const item = isOfValue ? { id: undefined, ...typed } : typed;
    const kind = kindOf(item, KINDS, hasAny(typed, PERIOD) ? 'after' : undefined);
    if (kind === 'after') return [typed, periodOf(draft, typed)];
    if (kind === 'id')
      return draft.perOrigin(
        typed,
        (one) => this.ofValue(draft, one),
        (cases, by) => ({
          is: 'case',
          says: caseWords(
            draft,
            by,
            cases.map(([, check]) => check.says!),
          ),
          cases,
        }),
      );
    const [stored, checks] = await (kind === 'all'
      ? this.together(draft, kind, typed.all!)
      : this.each(draft, kind, typed[kind]!));
    if (kind !== 'not') return [{ [kind]: stored }, this.joined(draft, kind, checks)];
    const says = draft.words.say('rule.unless', { what: saysOf(this.joined(draft, 'any', checks)) });
    return [{ not: stored }, { is: 'none', says, of: checks }];
  }

  private async ofValue(draft: Draft, typed: RuleCondition): Promise<Planned<RuleCondition, Check>> {
    const [stored, { members, probes, testWords }] = await this.comparisons.plan(draft, typed);
    if (!testWords) throw wrong('It compares the state with nothing.', `Add one of ${COMPARISONS.join(', ')}.`);
    if (members.length > 1 && !typed.match)
      throw new Failure(
        'ambiguous',
        `That is ${members.length} devices, and it is not clear whether one or all must meet it.`,
        'Add match: "any" or "all".',
        candidatesOf(members.map(({ origin }) => origin)),
      );
    const isAll = typed.match === 'all' && members.length > 1;
    const subject = subjectWords(members, draft.words, isAll);
    const says = draft.words.say(isAll && members[0]!.kind === 'flag' ? 'rule.are' : members[0]!.verb, {
      subject,
      test: testWords,
    });
    const unchangedMs = readDuration(typed.for ?? '0s') || undefined;
    if (unchangedMs && (typed.equals === undefined || typeof typed.equals === 'object'))
      throw wrong(
        'In a condition, for goes only with equals and a value.',
        'For a bound that is held, use a trigger with for.',
      );
    const since = unchangedMs ? `, ${draft.words.say('rule.unchanged', { span: draft.words.span(unchangedMs) })}` : '';
    const check: Check = { is: 'value', says: says + since, probes, all: isAll || undefined, unchangedMs };
    return [stored, hasAny(typed, PERIOD) ? this.joined(draft, 'all', [check, periodOf(draft, typed)]) : check];
  }

  private joined({ words }: Draft, is: 'any' | 'all', of: Check[]): Check {
    if (of.length === 1) return of[0]!;
    return { is, says: of.map(saysOf).join(` ${words.say(is === 'any' ? 'rule.or' : 'rule.and')} `), of };
  }
}

/** An item that was planned for each room or device, by its first cases. */
export function caseWords({ words }: Draft, by: 'room' | 'device', all: string[]): string {
  const cases = [...all.slice(0, 3), ...(all.length > 3 ? ['…'] : [])].join(' / ');
  return all.length > 1 ? words.say(by === 'room' ? 'rule.byRoom' : 'rule.byDevice', { cases }) : cases;
}
