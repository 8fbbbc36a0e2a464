import type { Caller } from '../../access/caller.js';
import { Cursor, Flag, Integer, Language, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { Repository, type RepositoryPage } from '../../system/repository.js';

class SearchAdapterRepositoryInput {
  @Text('A brand, protocol or purpose')
  query!: string;

  @Text('Category, such as lighting or energy', { optional: true })
  type?: string;

  @Flag('Leave out those that are installed')
  onlyNotInstalled?: boolean;

  @Language()
  language?: string;

  @Integer('Adapters per page', { default: 20, min: 1 })
  limit!: number;

  @Cursor()
  cursor?: string;
}

@Tool({
  name: 'search_adapter_repository',
  title: 'Search the adapter repository',
  description: 'Finds adapters that can be installed, to recommend one for a device or service.',
  input: SearchAdapterRepositoryInput,
  toolset: 'system',
  effect: 'read',
})
export class SearchAdapterRepositoryTool implements ToolHandler<SearchAdapterRepositoryInput> {
  constructor(private readonly repository: Repository) {}

  run(caller: Caller, input: SearchAdapterRepositoryInput): Promise<RepositoryPage> {
    return this.repository.search(caller, input);
  }
}
