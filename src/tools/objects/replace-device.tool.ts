import type { Caller } from '../../access/caller.js';
import { Choice, Flag, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { DeviceReplacer } from '../../upkeep/devices/device-replacer.js';
import { DIFFERENCES, type Differences } from '../../upkeep/devices/replacement.js';

class ReplaceDeviceInput {
  @Text('A device, an alias or a state, by name or id. One that is deleted, by its id')
  old!: string;

  @Text('The one that takes its place')
  new!: string;

  @Choice(
    'Where unit, scale or polarity differ: convert where that is possible, or also swap the ids where it is not',
    DIFFERENCES,
    { optional: true },
  )
  differences?: Differences;

  @Flag('Go ahead even where undo could not take it back')
  force?: boolean;
}

@Tool({
  name: 'replace_device',
  title: 'Replace a device',
  description:
    'Lets all that used a device use another: scripts, rules, scenes, timers, aliases, rooms, functions and views, with its name and history. Show the person the dry_run first, and what is left.',
  input: ReplaceDeviceInput,
  toolset: 'objects',
  effect: 'configure',
  hints: { idempotent: false },
})
export class ReplaceDeviceTool implements ToolHandler<ReplaceDeviceInput> {
  constructor(private readonly replacer: DeviceReplacer) {}

  run(caller: Caller, input: ReplaceDeviceInput): Promise<object> {
    return this.replacer.replace(caller, input);
  }
}
