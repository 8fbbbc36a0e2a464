import { Injectable } from '@nestjs/common';
import { Failure } from '../../common/failure.js';
import type { Check } from '../../rule-engine/program.js';
import { wrong } from '../../timers/times.js';
import type { RuleCondition } from '../rule.js';
import { Comparisons, subjectWords } from './comparisons.js';
import type { Draft, Planned } from './draft.js';
import { PERIOD, periodOf } from './periods.js';
import { COMPARISONS, hasAny, kindOf, SUBJECT } from './rule-parts.js';

const KINDS = { any: [], all: [], not: [], id: [...SUBJECT, ...COMPARISONS, 'match', ...PERIOD], after: PERIOD };

const saysOf = (check: Check): string =>
  'of' in check && check.is !== 'none' && check.of.length > 1 ? `(${check.says})` : check.says!;

/** Checks conditions against the installation, wherever in a rule they stand. */
@Injectable()
export class ConditionPlanner {
  constructor(private readonly comparisons: Comparisons) {}

  each(draft: Draft, list: string, items: RuleCondition[]): Promise<Planned<RuleCondition[], Check[]>> {
    return draft.each(list, items, (item) => this.plan(draft, item));
  }

  /** One check that holds when all of them do. */
  async all(draft: Draft, list: string, items: RuleCondition[]): Promise<Planned<RuleCondition[], Check>> {
    const [stored, checks] = await this.each(draft, list, items);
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
        (cases) => ({
          is: 'case',
          says: caseWords(
            draft,
            cases.map(([, check]) => check.says!),
          ),
          cases,
        }),
      );
    const [stored, checks] = await this.each(draft, kind, typed[kind]!);
    if (kind !== 'not') return [{ [kind]: stored }, this.joined(draft, kind, checks)];
    const says = draft.words.say('rule.unless', { what: draft.words.list(checks.map(saysOf), 'disjunction') });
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
        {
          candidates: members
            .slice(0, 20)
            .map(({ origin }) => ({ id: origin.device, name: origin.name, room: origin.roomName })),
        },
      );
    const isAll = typed.match === 'all' && members.length > 1;
    const subject = subjectWords(members, draft.words, isAll);
    const says = draft.words.say(isAll && members[0]!.kind === 'flag' ? 'rule.are' : members[0]!.verb, {
      subject,
      test: testWords,
    });
    const check: Check = { is: 'value', says, probes, all: isAll || undefined };
    return [stored, hasAny(typed, PERIOD) ? this.joined(draft, 'all', [check, periodOf(draft, typed)]) : check];
  }

  private joined({ words }: Draft, is: 'any' | 'all', of: Check[]): Check {
    if (of.length === 1) return of[0]!;
    return { is, says: of.map(saysOf).join(` ${words.say(is === 'any' ? 'rule.or' : 'rule.and')} `), of };
  }
}

/** An item that was planned for each room or device, by its first cases. */
export function caseWords({ words, runsPer }: Draft, all: string[]): string {
  const cases = [...all.slice(0, 3), ...(all.length > 3 ? ['…'] : [])].join(' / ');
  return all.length > 1 ? words.say(runsPer === 'room' ? 'rule.byRoom' : 'rule.byDevice', { cases }) : cases;
}
