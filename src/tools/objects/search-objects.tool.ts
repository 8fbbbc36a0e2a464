import type { Caller } from '../../access/caller.js';
import { Cursor, Integer, Language, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { ObjectSearch, type SearchPage } from '../../search/object-search.js';

class SearchObjectsInput {
  @Text('Words of a name, room, kind or id')
  query!: string;

  @Text('Object type: state, channel, device, enum, script, instance…', { optional: true })
  type?: string;

  @Text('A role or its start, such as switch or value.temperature', { optional: true })
  role?: string;

  @Text('Room name or id', { optional: true })
  room?: string;

  @Text('Adapter or instance, such as hue or hue.0', { optional: true })
  adapter?: string;

  @Integer('Results per page', { default: 50, min: 1 })
  limit!: number;

  @Language()
  language?: string;

  @Cursor()
  cursor?: string;
}

@Tool({
  name: 'search_objects',
  title: 'Search objects',
  description: 'Finds objects, best match first. An empty query lists what the filters allow.',
  input: SearchObjectsInput,
  toolset: 'objects',
  effect: 'read',
})
export class SearchObjectsTool implements ToolHandler<SearchObjectsInput> {
  constructor(private readonly search: ObjectSearch) {}

  run(caller: Caller, input: SearchObjectsInput): Promise<SearchPage> {
    return this.search.find(caller, input);
  }
}
