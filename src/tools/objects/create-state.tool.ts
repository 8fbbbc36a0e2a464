import type { Caller } from '../../access/caller.js';
import { AnyValue, Choice, Decimal, Flag, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { ObjectWriter } from '../../objects/object-writer.js';

class CreateStateInput {
  @Text('Such as 0_userdata.0.my_state')
  id!: string;

  @Text("Default: the id's last part", { optional: true })
  name?: string;

  @Choice('Of its value', ['boolean', 'number', 'string', 'array', 'object', 'mixed'], { default: 'mixed' })
  type!: string;

  @Text('Such as switch or value.temperature', { default: 'state' })
  role!: string;

  @Flag('Whether it can be read', { default: true })
  read!: boolean;

  @Flag('Whether it takes commands', { default: true })
  write!: boolean;

  @Text('Such as \u00b0C', { optional: true })
  unit?: string;

  @Decimal('Lowest value', { optional: true })
  min?: number;

  @Decimal('Highest value', { optional: true })
  max?: number;

  @Decimal('Values are rounded to this', { optional: true })
  step?: number;

  @AnyValue('The initial value', { optional: true })
  def?: unknown;

  @Text('Description', { optional: true })
  desc?: string;
}

@Tool({
  name: 'create_state',
  title: 'Create a state',
  description: 'Creates a new state. Variables of your own belong below 0_userdata.0.',
  input: CreateStateInput,
  toolset: 'objects',
  effect: 'configure',
  hints: { destructive: false, idempotent: false },
})
export class CreateStateTool implements ToolHandler<CreateStateInput> {
  constructor(private readonly objects: ObjectWriter) {}

  run(caller: Caller, input: CreateStateInput): Promise<{ id: string }> {
    return this.objects.createState(caller, input);
  }
}
