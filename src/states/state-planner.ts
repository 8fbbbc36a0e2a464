import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { ReadGate } from '../access/read-gate.js';
import { holdsSecret, MASK } from '../access/secrets.js';
import { Catalog } from '../catalog/catalog.js';
import type { Entry } from '../catalog/entry.js';
import { targetOf, valueForTarget } from '../catalog/values/alias.js';
import { coerceValue, tidy } from '../catalog/values/coerce-value.js';
import type { StateChange } from '../changes/change.js';
import { Judge } from '../changes/judge.js';
import { WriteGate } from '../changes/write-gate.js';
import { asFailure, attempt, Failure } from '../common/failure.js';
import { quote } from '../common/text.js';
import { parseScalar } from '../common/typed-input.js';

export interface StateCommand {
  id: string;
  value: unknown;
  ack?: boolean;
  expire?: number;
}

function checkWritable(entry: Entry, target: Entry, ack: boolean): void {
  const isOwnReport = ack && target.id.startsWith('0_userdata.');
  if (isOwnReport || (entry.writable && target.writable)) return;
  throw new Failure(
    'read_only',
    `${entry.writable ? target.id : entry.id} is read-only: it reports a value and takes no commands.`,
    target.id.startsWith('0_userdata.')
      ? 'To report a value there, set ack to true.'
      : 'Look for a writable state of the same device.',
  );
}

/** The value in the terms of the state as addressed, and in those of the state that stores it. */
function valuesFor(input: unknown, entry: Entry, target: Entry): [ioBroker.StateValue, ioBroker.StateValue] {
  const text = typeof input === 'string' ? input : undefined;
  if (text?.includes(MASK) && (holdsSecret(target) || text !== MASK))
    throw new Failure('invalid_value', `${MASK} is a mask, not the stored secret.`, 'Send the real value.');
  const isTypedTarget = entry !== target && (target.valueType === 'boolean' || target.valueType === 'number');
  // The controller would make true of "false" and 21 of "21,5". An alias without a type of its own takes its target's.
  const meant = (typed: unknown): ioBroker.StateValue => coerceValue(typed, target);
  const isUntyped = isTypedTarget && text !== undefined && (entry.valueType ?? 'mixed') === 'mixed' && !entry.labels;
  const value = coerceValue(
    !isUntyped ? input : entry.alias?.writeFormula ? (parseScalar(text) ?? text) : meant(text),
    entry,
  );
  const converted = valueForTarget(entry, target, value);
  const val = entry === target ? value : meant(typeof converted === 'number' ? tidy(converted) : converted);
  if (isTypedTarget && typeof value === 'string' && !entry.alias?.writeFormula && meant(value) !== val)
    throw new Failure(
      'invalid_value',
      `ioBroker would turn ${quote(value)} into ${quote(val)} for ${target.id}.`,
      'Write that state itself.',
    );
  if (
    text?.trim().startsWith('+') &&
    [value, val].some((result) => typeof result === 'number') &&
    !Object.values(entry.labels ?? {}).includes(text.trim())
  )
    throw new Failure(
      'ambiguous',
      `${quote(text)} has two readings: that value, and a step from the present one.`,
      'Send the value without its sign. control_device takes steps.',
    );
  return [value, val];
}

/** Works out exactly what a command would store, or why it must not. It writes nothing. */
@Injectable()
export class StatePlanner {
  constructor(
    private readonly catalog: Catalog,
    private readonly readGate: ReadGate,
    private readonly judge: Judge,
    private readonly writeGate: WriteGate,
  ) {}

  /** The state as addressed and the one that stores it, if the caller may write there at all. */
  writable(caller: Caller, id: string, ack: boolean = false, suggest: boolean = true): [entry: Entry, target: Entry] {
    const entry = this.readGate.state(caller, id, suggest);
    this.judge.checkRights(caller, [{ kind: 'write', state: entry, value: undefined, degree: 'made' }]);
    const target = targetOf(this.catalog, entry, 'write');
    checkWritable(entry, target, ack);
    return [entry, target];
  }

  plan(caller: Caller, { id, value: input, ack = false, expire }: StateCommand, suggest: boolean = true): StateChange {
    const [entry, target] = this.writable(caller, id, ack, suggest);
    const values = attempt(() => valuesFor(input, entry, target));
    if (values instanceof Failure) throw values.with({}, `${entry.id}: ${values.message}`);
    const change: StateChange = {
      kind: 'state',
      entry,
      target,
      value: values[0],
      write: { val: values[1], ack, ...(expire && { expire }) },
    };
    this.writeGate.checkCommand(caller, change);
    return change;
  }

  /** Plans all or fails, naming each command that is wrong. */
  planAll(caller: Caller, commands: StateCommand[]): StateChange[] {
    const changes: StateChange[] = [];
    const failed: { id: string; failure: Failure }[] = [];
    for (const command of commands) {
      try {
        changes.push(this.plan(caller, command, failed.length < 5));
      } catch (error) {
        failed.push({ id: command.id, failure: asFailure(error) });
      }
    }
    const first = failed[0]?.failure;
    if (!first) return changes;
    const results = failed.map(({ id, failure }) => ({ id, ...failure.fields() }));
    const others = failed.length > 1 ? ` ${failed.length - 1} more are wrong too.` : '';
    throw first.with({ data: { results } }, `${first.message}${others} Nothing was written.`);
  }
}
