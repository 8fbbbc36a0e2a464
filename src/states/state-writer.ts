import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { maskValue } from '../access/secrets.js';
import { isVariable } from '../catalog/special-states.js';
import type { StateChange } from '../changes/change.js';
import { WriteGate } from '../changes/write-gate.js';
import { attempt } from '../common/failure.js';
import { abbreviate } from '../common/text.js';
import { labelOf } from './present-state.js';
import { StateValues } from './state-values.js';

const ECHO_CHARACTERS = 2000;

export interface WrittenState {
  id: string;
  value: ioBroker.StateValue;
  label?: string;
  /** Null where there was no value; absent where the caller may not read it. */
  previous?: ioBroker.StateValue;
  note?: string;
}

function echo(value: ioBroker.StateValue): ioBroker.StateValue {
  return typeof value === 'string' ? abbreviate(value, ECHO_CHARACTERS) : value;
}

function noteOn({ target, write }: StateChange): string | undefined {
  return write.ack && !isVariable(target.id)
    ? 'With ack true the value is only recorded: no command went to the device.'
    : undefined;
}

@Injectable()
export class StateWriter {
  constructor(
    private readonly values: StateValues,
    private readonly writeGate: WriteGate,
  ) {}

  async write(caller: Caller, changes: StateChange[]): Promise<WrittenState[]> {
    const { replaced } = await this.writeGate.commit(caller, changes);
    return changes.map((change) => {
      const { entry, value } = change;
      const reading = attempt(() => {
        const source = this.values.sourceOf(caller, entry);
        return this.values.seenThrough(entry, source, replaced.get(source.id));
      });
      const previous = reading instanceof Error ? undefined : echo(reading?.val ?? null);
      return {
        id: entry.id,
        value: echo(maskValue(entry, value)),
        label: labelOf(entry, value),
        previous,
        note: noteOn(change),
      };
    });
  }
}
