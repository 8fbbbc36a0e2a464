import type { Caller } from '../../access/caller.js';
import { type PageInfo, pageOf } from '../../common/paging.js';
import { Cursor, Language } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { type AdapterView, Inventory } from '../../system/inventory.js';

class ListAdaptersInput {
  @Language()
  language?: string;

  @Cursor()
  cursor?: string;
}

@Tool({
  name: 'list_adapters',
  title: 'List adapters',
  description: 'The installed adapters, with version and description.',
  input: ListAdaptersInput,
  toolset: 'system',
  effect: 'read',
})
export class ListAdaptersTool implements ToolHandler<ListAdaptersInput> {
  constructor(private readonly inventory: Inventory) {}

  run(caller: Caller, input: ListAdaptersInput): PageInfo & { adapters: AdapterView[] } {
    const [adapters, page] = pageOf(this.inventory.adapters(caller, input.language), input, (view) => view);
    return { adapters, ...page };
  }
}
