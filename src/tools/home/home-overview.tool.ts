import type { Caller } from '../../access/caller.js';
import { HomeOverview, type Overview } from '../../devices/overview.js';
import { Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';

class HomeOverviewInput {
  @Text('Only this room or floor', { optional: true })
  room?: string;
}

@Tool({
  name: 'home_overview',
  title: 'Home overview',
  description: "What is on, open, unlocked, alarming, offline or low on battery, and each room's climate.",
  input: HomeOverviewInput,
  toolset: 'home',
  effect: 'read',
})
export class HomeOverviewTool implements ToolHandler<HomeOverviewInput> {
  constructor(private readonly overview: HomeOverview) {}

  run(caller: Caller, input: HomeOverviewInput): Promise<Overview> {
    return this.overview.of(caller, input.room);
  }
}
