import type { Caller } from '../../access/caller.js';
import { AutomationWriter } from '../../automation/rules/automation-writer.js';
import { Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';

class DeleteAutomationInput {
  @Text('Id or name')
  id!: string;
}

@Tool({
  name: 'delete_automation',
  title: 'Delete an automation',
  description: 'Stops and deletes a rule or script. To pause one, use save_automation with enabled false.',
  input: DeleteAutomationInput,
  toolset: 'automation',
  effect: 'configure',
})
export class DeleteAutomationTool implements ToolHandler<DeleteAutomationInput> {
  constructor(private readonly writer: AutomationWriter) {}

  run(caller: Caller, { id }: DeleteAutomationInput): Promise<object> {
    return this.writer.delete(caller, id);
  }
}
