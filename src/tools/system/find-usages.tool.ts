import type { Caller } from '../../access/caller.js';
import { UsageFinder, type UsageReport } from '../../diagnostics/usages/usage-finder.js';
import { Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';

class FindUsagesInput {
  @Text('It need not exist any more')
  id!: string;
}

@Tool({
  name: 'find_usages',
  title: 'Find usages',
  description:
    'The scripts, scenes, aliases, enums, history settings and vis views that use an id or anything below it. Ask before deleting or replacing something.',
  input: FindUsagesInput,
  ids: { id: 'object' },
  toolset: 'system',
  effect: 'read',
})
export class FindUsagesTool implements ToolHandler<FindUsagesInput> {
  constructor(private readonly usages: UsageFinder) {}

  run(caller: Caller, input: FindUsagesInput): Promise<UsageReport> {
    return this.usages.report(caller, input.id);
  }
}
