import type { Caller } from '../../access/caller.js';
import { Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { AliasMaker } from '../../upkeep/devices/alias-maker.js';

class CreateAliasInput {
  @Text('A device, by name or id')
  target!: string;

  @Text("Default: the device's", { optional: true, max: 100 })
  name?: string;

  @Text("Default: the device's", { optional: true })
  room?: string;
}

@Tool({
  name: 'create_alias',
  title: 'Create an alias device',
  description:
    "Makes a whole alias device in ioBroker's standard form, which Alexa, Matter and the visualisations recognise.",
  input: CreateAliasInput,
  toolset: 'objects',
  effect: 'configure',
  hints: { destructive: false },
})
export class CreateAliasTool implements ToolHandler<CreateAliasInput> {
  constructor(private readonly aliases: AliasMaker) {}

  run(caller: Caller, input: CreateAliasInput): Promise<object> {
    return this.aliases.create(caller, input);
  }
}
