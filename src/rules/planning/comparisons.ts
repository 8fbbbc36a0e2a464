import { Injectable } from '@nestjs/common';
import type { JsonRecord } from '../../common/json.js';
import { isSameUnit } from '../../common/typed-input.js';
import type { Probe, Scalar, Test } from '../../rule-engine/program.js';
import { wrong } from '../../timers/times.js';
import type { Comparison, Typed } from '../rule.js';
import type { Comparable } from './comparable.js';
import type { Draft, Planned } from './draft.js';
import type { Phrases } from './phrases.js';
import { COMPARISONS, omitting, SUBJECT } from './rule-parts.js';
import { Subjects } from './subjects.js';

export interface Compared {
  members: Comparable[];
  probes: Probe[];
  /** Empty where it compares with nothing. */
  testWords: string;
}

const TEST_KEYS = { equals: 'equals', not_equals: 'notEquals', above: 'above', below: 'below' } as const;

export function checkAlike(one: Comparable, other: Pick<Comparable, 'kind' | 'source'>): void {
  const [name, otherName] = [one.source.name, other.source.name];
  if (one.kind !== other.kind && one.kind !== 'any' && other.kind !== 'any')
    throw wrong(`${name} is a ${one.kind} and ${otherName} a ${other.kind}.`, 'Use two values of one kind.');
  const [unit, otherUnit] = [one.source.unit, other.source.unit];
  if (unit && otherUnit && !isSameUnit(unit, otherUnit))
    throw wrong(`${name} is in ${unit} and ${otherName} in ${otherUnit}.`, 'Use two values in one unit.');
}

export function fullName({ source, field }: Comparable, words: Phrases): string {
  const name = field ? words.say('rule.fieldOf', { field, name: source.name }) : source.name;
  if (!source.offset) return name;
  return `${name} ${source.offset > 0 ? '+' : '−'} ${words.value(Math.abs(source.offset), { unit: source.unit })}`;
}

export function subjectWords(members: Comparable[], words: Phrases, isAll: boolean = false): string {
  const name = words.names(
    members.map(({ source }) => source.name),
    isAll ? 'conjunction' : 'disjunction',
  );
  return fullName({ ...members[0]!, source: { name, inputs: [] } }, words);
}

function testFor(member: Comparable, typed: Comparison, others: Map<string, Comparable>): Test {
  const test: JsonRecord = {};
  for (const key of COMPARISONS) {
    const [value, other, isBound] = [typed[key], others.get(key), key === 'above' || key === 'below'];
    if (other) {
      checkAlike(member, other);
      if (isBound && member.kind !== 'number' && member.kind !== 'any') member.bound(0);
      test[TEST_KEYS[key]] = other.source;
    } else if (value !== undefined && (value !== '' || member.kind === 'text' || member.kind === 'any'))
      test[TEST_KEYS[key]] = isBound ? member.bound(value as Typed) : member.exact(value as Typed);
  }
  const { equals, above, below } = test as Test;
  if (equals !== undefined && Object.keys(test).length > 1)
    throw wrong('equals goes with no other comparison.', 'Leave one of them out.');
  if (typeof above === 'number' && typeof below === 'number' && above >= below)
    throw wrong(
      `No value is above ${above} and below ${below}.`,
      'For a value outside a range, use two triggers, or any.',
    );
  return test;
}

/** Plans what a trigger or a condition compares. */
@Injectable()
export class Comparisons {
  constructor(private readonly subjects: Subjects) {}

  async plan<T extends Comparison>(draft: Draft, typed: T): Promise<Planned<T, Compared>> {
    const { members, stored: subject, isGroup } = await this.subjects.comparables(draft, typed);
    const stored: T = { ...subject, ...omitting(typed, SUBJECT) };
    const others = new Map<string, Comparable>();
    for (const key of COMPARISONS) {
      const operand = typed[key];
      if (typeof operand !== 'object') continue;
      const [named, other] = await this.subjects.one(draft, operand);
      others.set(key, other);
      Object.assign(stored, { [key]: named });
    }
    const probes = members.map((member) => ({ source: member.source, test: testFor(member, typed, others) }));
    if (isGroup || members.length > 1) draft.lastGroup = probes;
    const { words } = draft;
    const [{ source, test }] = probes as [Probe];
    const terms = COMPARISONS.flatMap((key) => {
      const [side, other] = [test[TEST_KEYS[key]], others.get(key)];
      const value = other ? fullName(other, words) : words.value(side as Scalar, source);
      return side === undefined ? [] : key === 'equals' && !other ? value : words.say(`rule.${key}`, { value });
    });
    return [stored, { members, probes, testWords: words.list(terms) }];
  }
}
