import type { Caller } from '../../access/caller.js';
import type { CallChannel } from '../../common/call-channel.js';
import { Choice, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { AdapterManager } from '../../upkeep/adapters/adapter-manager.js';
import { ADAPTER_ACTIONS, type AdapterAction } from '../../upkeep/adapters/adapter-plan.js';

class ManageAdapterInput {
  @Text('Its name, such as hue. For remove_instance, the instance: hue.1')
  adapter!: string;

  @Choice('install also adds a first instance', ADAPTER_ACTIONS)
  action!: AdapterAction;

  @Text('From the repository. Default: the newest, and for rollback the one before', { optional: true })
  version?: string;

  @Text('Only where there are several', { optional: true })
  host?: string;
}

@Tool({
  name: 'manage_adapter',
  title: 'Install, update or remove an adapter',
  description:
    'Installs, updates, rolls back or removes an adapter or an instance, once a person approves. Show them the dry_run first: release notes, warnings, dependencies, what uses it. An update backs up, and goes back by itself if an instance does not return. It is a job: only status done means done.',
  input: ManageAdapterInput,
  toolset: 'upkeep',
  effect: 'upkeep',
  hints: { idempotent: false, openWorld: true },
})
export class ManageAdapterTool implements ToolHandler<ManageAdapterInput> {
  constructor(private readonly adapters: AdapterManager) {}

  run(caller: Caller, input: ManageAdapterInput, signal: AbortSignal, channel: CallChannel): Promise<object> {
    return this.adapters.manage(caller, input, { channel, signal });
  }
}
