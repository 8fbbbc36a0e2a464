import type { Caller } from '../../access/caller.js';
import { ConfirmingWriter, type ReportedState } from '../../control/confirming-writer.js';
import { AnyValue, Flag, Integer, Nested, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';

class WriteOptions {
  @Flag('true only records the value; false commands the device', { default: false })
  ack!: boolean;

  @Integer('Seconds until the value is removed', { optional: true, min: 0, max: 2_000_000 })
  expire?: number;
}

class SetStateInput {
  @Text('State id or name')
  id!: string;

  @AnyValue('A value or one of its labels; "on" and "21,5" are understood')
  value!: unknown;

  @Nested('How it is stored', WriteOptions, { optional: true })
  options?: WriteOptions;

  @Flag('Wait up to 2 s and report whether the device confirmed')
  confirm?: boolean;
}

@Tool({
  name: 'set_state',
  title: 'Write a state',
  description:
    "Writes one state and returns the previous value. The value is checked against the state's type, range, unit and choices.",
  input: SetStateInput,
  ids: { id: 'write' },
  toolset: 'states',
  effect: 'control',
})
export class SetStateTool implements ToolHandler<SetStateInput> {
  constructor(private readonly states: ConfirmingWriter) {}

  run(caller: Caller, { id, value, options, confirm = false }: SetStateInput): Promise<ReportedState> {
    return this.states.setOne(caller, { id, value, ack: options?.ack, expire: options?.expire }, confirm);
  }
}
