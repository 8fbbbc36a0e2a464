import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { ReadGate } from '../access/read-gate.js';
import { holdsSecret } from '../access/secrets.js';
import type { Entry } from '../catalog/entry.js';
import { coerceValue } from '../catalog/values/coerce-value.js';
import { Failure } from '../common/failure.js';
import { StateValues } from '../states/state-values.js';
import { kindOf } from './rule-parts.js';
import { cronAt, cronEvery, readDays, readDuration, readOffset, readTimeOfDay, wrong } from './rule-times.js';
import type { Check, Comparison, Condition, Start, Test, Trigger } from './rule.js';

const COMPARISONS = ['equals', 'not_equals', 'above', 'below'];

function testOf(entry: Entry, typed: Comparison): Test {
  const { id, valueType = 'mixed', role, unit, max } = entry;
  const exact = (value: unknown): ioBroker.StateValue | undefined => {
    if (value === undefined || (value === '' && (valueType === 'number' || valueType === 'boolean'))) return undefined;
    if (['array', 'object'].includes(valueType))
      throw wrong(`${id} holds an ${valueType}, which cannot be compared.`, 'Trigger on any change of it.');
    return coerceValue(value, { ...entry, step: undefined });
  };
  const bound = (value: unknown): number | undefined => {
    if (value === undefined) return undefined;
    if (!['number', 'mixed'].includes(valueType))
      throw wrong(`${id} is of type ${valueType}, so it is never above or below anything.`, 'Use equals.');
    return coerceValue(value, { valueType: 'number', role, unit, min: entry.min, max }) as number;
  };
  const [equals, notEquals] = [exact(typed.equals), exact(typed.not_equals)];
  const [above, below] = [bound(typed.above), bound(typed.below)];
  if (equals !== undefined && (notEquals ?? above ?? below) !== undefined)
    throw wrong('equals goes with no other comparison.', 'Leave one of them out.');
  if (above !== undefined && below !== undefined && above >= below)
    throw wrong(`No value is above ${above} and below ${below}.`, 'For a value outside a range, use two triggers.');
  return { id, equals, notEquals, above, below };
}

/** Checks the triggers and conditions of a rule against the installation. */
@Injectable()
export class TriggerPlanner {
  constructor(
    private readonly readGate: ReadGate,
    private readonly values: StateValues,
  ) {}

  trigger(caller: Caller, typed: Trigger): [Trigger, Start] {
    const kind = kindOf(typed, { id: [...COMPARISONS, 'for', 'days'], at: ['offset', 'days'], every: ['days'] });
    const days = readDays(typed.days);
    if (kind === 'every') return [typed, { cron: cronEvery(typed.every!), days }];
    if (kind === 'at') {
      const time = readTimeOfDay(typed.at!);
      if (typeof time === 'string') return [typed, { sun: time, offsetMs: readOffset(typed.offset ?? '0s'), days }];
      if (typed.offset) throw wrong('offset goes only with sunrise or sunset.', 'Give the time itself.');
      return [typed, { cron: cronAt(time), days }];
    }
    const entry = this.watchable(caller, typed.id!);
    const holdMs = readDuration(typed.for ?? '0s');
    // A button reports each press with the same value.
    const isButton = entry.role.startsWith('button');
    return [
      { ...typed, id: entry.id },
      { test: testOf(entry, typed), holdMs, isButton, days },
    ];
  }

  condition(caller: Caller, typed: Condition): [Condition, Check] {
    const times = ['after', 'before', 'days'];
    const kind = kindOf(typed, { id: [...COMPARISONS, ...times], after: times, before: times, days: [] });
    const [after, before] = [typed.after, typed.before].map((time) => (time ? readTimeOfDay(time) : undefined));
    if (after !== undefined && after === before) throw wrong('after and before are the same time.', 'Change one.');
    const check = { after, before, days: readDays(typed.days) };
    if (kind !== 'id') return [typed, check];
    const entry = this.watchable(caller, typed.id!);
    const test = testOf(entry, typed);
    if ([test.equals, test.notEquals, test.above, test.below].every((value) => value === undefined))
      throw wrong('It compares the state with nothing.', `Add one of ${COMPARISONS.join(', ')}.`);
    return [
      { ...typed, id: entry.id },
      { ...check, test },
    ];
  }

  /** The script sees values unmasked, so comparing them would let a secret be guessed. */
  private watchable(caller: Caller, id: string): Entry {
    const entry = this.readGate.readableState(caller, id);
    if (!holdsSecret(entry) && !holdsSecret(this.values.sourceOf(caller, entry))) return entry;
    throw new Failure('protected', `${entry.id} holds a secret, which a rule may not read.`, 'Use another state.');
  }
}
