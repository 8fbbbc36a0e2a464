import type { Caller } from '../../access/caller.js';
import type { PageInfo } from '../../common/paging.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { EnumLister, type EnumView } from '../../objects/enum-lister.js';
import { ListEnumsInput } from './list-rooms.tool.js';

@Tool({
  name: 'list_functions',
  title: 'List functions',
  description: 'The functions, such as light or heating, with the devices, channels and states assigned to each.',
  input: ListEnumsInput,
  toolset: 'objects',
  effect: 'read',
})
export class ListFunctionsTool implements ToolHandler<ListEnumsInput> {
  constructor(private readonly enums: EnumLister) {}

  async run(caller: Caller, input: ListEnumsInput): Promise<PageInfo & { functions: EnumView[] }> {
    const [functions, page] = await this.enums.list(caller, 'functions', input);
    return { functions, ...page };
  }
}
