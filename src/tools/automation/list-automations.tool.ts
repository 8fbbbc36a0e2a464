import type { Caller } from '../../access/caller.js';
import { type AutomationDetail, type AutomationList, Automations } from '../../automation/rules/automations.js';
import { Cursor, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';

class ListAutomationsInput {
  @Text('Id or name of one to read in full', { optional: true })
  id?: string;

  @Cursor()
  cursor?: string;
}

@Tool({
  name: 'list_automations',
  title: 'List automations',
  description: 'Lists rules and scripts, or gives one with its rule or source and its recent errors.',
  input: ListAutomationsInput,
  toolset: 'automation',
  effect: 'read',
})
export class ListAutomationsTool implements ToolHandler<ListAutomationsInput> {
  constructor(private readonly automations: Automations) {}

  run(caller: Caller, { id, cursor }: ListAutomationsInput): Promise<AutomationList | AutomationDetail> {
    return id?.trim() ? this.automations.one(caller, id, cursor) : this.automations.list(caller, cursor);
  }
}
