import type { Caller } from '../../access/caller.js';
import { NoInput, Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { type HostView, Inventory } from '../../system/inventory.js';

@Tool({
  name: 'list_hosts',
  title: 'List hosts',
  description: 'The machines of this installation, and whether each is running.',
  input: NoInput,
  toolset: 'system',
  effect: 'read',
})
export class ListHostsTool implements ToolHandler<NoInput> {
  constructor(private readonly inventory: Inventory) {}

  async run(caller: Caller): Promise<{ hosts: HostView[] }> {
    return { hosts: await this.inventory.hosts(caller) };
  }
}
