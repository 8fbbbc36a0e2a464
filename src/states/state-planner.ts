import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { ReadGate } from '../access/read-gate.js';
import { holdsSecret, MASK } from '../access/secrets.js';
import { Catalog } from '../catalog/catalog.js';
import type { Entry } from '../catalog/entry.js';
import { targetOf, valueForTarget } from '../catalog/values/alias.js';
import { coerceValue, tidy } from '../catalog/values/coerce-value.js';
import type { StateChange } from '../changes/change.js';
import { WriteRules } from '../changes/write-rules.js';
import { asFailure, Failure } from '../common/failure.js';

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

/** Works out exactly what a command would store, or why it must not. It writes nothing. */
@Injectable()
export class StatePlanner {
  constructor(
    private readonly catalog: Catalog,
    private readonly readGate: ReadGate,
    private readonly rules: WriteRules,
  ) {}

  plan(caller: Caller, { id, value: input, ack = false, expire }: StateCommand, suggest: boolean = true): StateChange {
    const entry = this.readGate.state(caller, id, suggest);
    this.rules.checkState(caller, entry);
    const target = targetOf(this.catalog, entry, 'write');
    checkWritable(entry, target, ack);
    try {
      if (typeof input === 'string' && input.includes(MASK) && (holdsSecret(target) || input !== MASK)) {
        throw new Failure('invalid_value', `${MASK} is a mask, not the stored secret.`, 'Send the real value.');
      }
      const value = coerceValue(input, entry);
      const converted = valueForTarget(entry, target, value);
      const val =
        entry === target ? value : coerceValue(typeof converted === 'number' ? tidy(converted) : converted, target);
      return { kind: 'state', entry, target, value, write: { val, ack, ...(expire && { expire }) } };
    } catch (error) {
      const failure = asFailure(error);
      throw failure.with({}, `${entry.id}: ${failure.message}`);
    }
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
