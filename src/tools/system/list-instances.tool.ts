import type { Caller } from '../../access/caller.js';
import { type PageInfo, pageOf } from '../../common/paging.js';
import { Cursor } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { type InstanceView, Inventory } from '../../system/inventory.js';

class ListInstancesInput {
  @Cursor()
  cursor?: string;
}

@Tool({
  name: 'list_instances',
  title: 'List instances',
  description:
    'Adapter instances: whether each is enabled, running (alive) and connected to its devices or service, with its memory and CPU.',
  input: ListInstancesInput,
  toolset: 'system',
  effect: 'read',
})
export class ListInstancesTool implements ToolHandler<ListInstancesInput> {
  constructor(private readonly inventory: Inventory) {}

  async run(caller: Caller, input: ListInstancesInput): Promise<PageInfo & { instances: InstanceView[] }> {
    const [instances, page] = pageOf(await this.inventory.instances(caller), input, (view) => view);
    return { instances, ...page };
  }
}
