import type { Caller } from '../../access/caller.js';
import { NoInput, Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { Inventory, type SystemInfo } from '../../system/inventory.js';

@Tool({
  name: 'system_info',
  title: 'System information',
  description: 'Versions, load, memory, uptime, language, time and time zone of the ioBroker host.',
  input: NoInput,
  toolset: 'system',
  effect: 'read',
})
export class SystemInfoTool implements ToolHandler<NoInput> {
  constructor(private readonly inventory: Inventory) {}

  run(caller: Caller): SystemInfo {
    return this.inventory.systemInfo(caller);
  }
}
