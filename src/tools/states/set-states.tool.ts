import type { Caller } from '../../access/caller.js';
import { LIMITS } from '../../common/limits.js';
import { StateWriter, type WrittenState } from '../../installation/states/state-writer.js';
import { AnyValue, Flag, NestedList, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';

class StateAssignment {
  @Text('')
  id!: string;

  @AnyValue('')
  value!: unknown;

  @Flag('true only records the value')
  ack?: boolean;
}

class SetStatesInput {
  @NestedList('', StateAssignment, { max: LIMITS.statesPerWrite })
  states!: StateAssignment[];
}

@Tool({
  name: 'set_states',
  title: 'Write several states',
  description: 'Writes states in the given order. If any id or value is wrong, nothing is written.',
  input: SetStatesInput,
  effect: 'control',
})
export class SetStatesTool implements ToolHandler<SetStatesInput> {
  constructor(private readonly states: StateWriter) {}

  run(caller: Caller, input: SetStatesInput): Promise<{ results: WrittenState[] }> {
    return this.states.setMany(caller, input.states);
  }
}
