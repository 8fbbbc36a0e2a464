import type { Caller } from '../../access/caller.js';
import type { CallChannel } from '../../common/call-channel.js';
import type { JsonRecord } from '../../common/json.js';
import { AnyObject, Cursor, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { InstanceConfigurator } from '../../upkeep/settings/instance-configurator.js';

class ConfigureInstanceInput {
  @Text('Such as hue.0')
  id!: string;

  // `keepsEmpty`, because an empty text clears a setting.
  @AnyObject('New values by key or label, such as {"port": 8090}. The others stay', {
    optional: true,
    keepsEmpty: true,
  })
  settings?: JsonRecord;

  @Cursor()
  cursor?: string;
}

@Tool({
  name: 'configure_instance',
  title: "Show or change an instance's settings",
  description:
    "Shows an instance's settings with their labels, options and limits. With settings it changes them, once a person approves, and puts the old ones back if the instance does not come up again. That is a job: only status done means done.",
  input: ConfigureInstanceInput,
  toolset: 'upkeep',
  effect: 'upkeep',
})
export class ConfigureInstanceTool implements ToolHandler<ConfigureInstanceInput> {
  constructor(private readonly configurator: InstanceConfigurator) {}

  run(caller: Caller, input: ConfigureInstanceInput, signal: AbortSignal, channel: CallChannel): Promise<object> {
    return this.configurator.configure(caller, input, { channel, signal });
  }
}
