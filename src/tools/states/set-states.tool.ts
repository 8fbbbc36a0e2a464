import type { Caller } from '../../access/caller.js';
import { LIMITS } from '../../common/limits.js';
import { ConfirmingWriter, type ReportedState } from '../../control/confirming-writer.js';
import { AnyValue, Flag, NestedList, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';

class StateAssignment {
  @Text('State id or name')
  id!: string;

  @AnyValue('As in set_state')
  value!: unknown;

  @Flag('true only records the value')
  ack?: boolean;
}

class SetStatesInput {
  @NestedList('The writes', StateAssignment, { max: LIMITS.statesPerWrite })
  states!: StateAssignment[];

  @Flag('Wait up to 2 s and report whether the devices confirmed')
  confirm?: boolean;
}

@Tool({
  name: 'set_states',
  title: 'Write several states',
  description: 'Writes states in the given order. If any id or value is wrong, nothing is written.',
  input: SetStatesInput,
  ids: { 'states.id': 'write' },
  toolset: 'states',
  effect: 'control',
})
export class SetStatesTool implements ToolHandler<SetStatesInput> {
  constructor(private readonly states: ConfirmingWriter) {}

  run(caller: Caller, input: SetStatesInput): Promise<{ results: ReportedState[] }> {
    return this.states.setMany(caller, input.states, input.confirm ?? false);
  }
}
