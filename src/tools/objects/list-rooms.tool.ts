import type { Caller } from '../../access/caller.js';
import type { PageInfo } from '../../common/paging.js';
import { Cursor, Flag, Language } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { EnumLister, type EnumView } from '../../objects/enum-lister.js';

export class ListEnumsInput {
  @Language()
  language?: string;

  @Flag('Include icons, which can be large')
  withIcons?: boolean;

  @Cursor()
  cursor?: string;
}

@Tool({
  name: 'list_rooms',
  title: 'List rooms',
  description: 'The rooms, with the devices, channels and states assigned to each.',
  input: ListEnumsInput,
  toolset: 'objects',
  effect: 'read',
})
export class ListRoomsTool implements ToolHandler<ListEnumsInput> {
  constructor(private readonly enums: EnumLister) {}

  async run(caller: Caller, input: ListEnumsInput): Promise<PageInfo & { rooms: EnumView[] }> {
    const [rooms, page] = await this.enums.list(caller, 'rooms', input);
    return { rooms, ...page };
  }
}
