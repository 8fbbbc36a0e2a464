import type { Caller } from '../../access/caller.js';
import type { PageInfo } from '../../common/paging.js';
import { Cursor, Flag, Language } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { EnumLister, type EnumView } from '../../objects/enum-lister.js';

class ListFunctionsInput {
  @Language()
  language?: string;

  @Flag('Include icons, which can be large')
  withIcons?: boolean;

  @Cursor()
  cursor?: string;
}

@Tool({
  name: 'list_functions',
  title: 'List functions',
  description: 'The functions, such as light or heating, with the devices, channels and states assigned to each.',
  input: ListFunctionsInput,
  toolset: 'objects',
  effect: 'read',
})
export class ListFunctionsTool implements ToolHandler<ListFunctionsInput> {
  constructor(private readonly enums: EnumLister) {}

  async run(caller: Caller, input: ListFunctionsInput): Promise<PageInfo & { functions: EnumView[] }> {
    const [functions, page] = await this.enums.list(caller, 'functions', input);
    return { functions, ...page };
  }
}
