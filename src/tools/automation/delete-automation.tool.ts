import type { Caller } from '../../access/caller.js';
import { Flag, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { AutomationWriter } from '../../rules/automation-writer.js';
import { isTimerId, TimerBook } from '../../timers/timer-book.js';

class DeleteAutomationInput {
  @Text('Id or name')
  id!: string;

  @Flag('Go ahead even where undo could not bring it back')
  force?: boolean;
}

@Tool({
  name: 'delete_automation',
  title: 'Delete an automation',
  description:
    'Stops and deletes a timer, rule or script. To pause a rule, use save_automation with enabled or paused_until.',
  input: DeleteAutomationInput,
  toolset: 'automation',
  effect: 'either',
})
export class DeleteAutomationTool implements ToolHandler<DeleteAutomationInput> {
  constructor(
    private readonly writer: AutomationWriter,
    private readonly timers: TimerBook,
  ) {}

  run(caller: Caller, { id, force = false }: DeleteAutomationInput): Promise<object> {
    return isTimerId(id) ? this.timers.delete(caller, id) : this.writer.delete(caller, id, force);
  }
}
