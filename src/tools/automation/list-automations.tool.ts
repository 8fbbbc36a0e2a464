import type { Caller } from '../../access/caller.js';
import { Cursor, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { Automations } from '../../rules/automations.js';
import { isTimerId, TimerBook } from '../../timers/timer-book.js';

class ListAutomationsInput {
  @Text('Id or name of one to read in full', { optional: true })
  id?: string;

  @Cursor()
  cursor?: string;
}

@Tool({
  name: 'list_automations',
  title: 'List automations',
  description:
    'Lists timers, rules, scripts and scenes, with what triggers each and what it touches. With id: its rule or source, errors, and last runs, which tell why it did or did not act.',
  input: ListAutomationsInput,
  toolset: 'automation',
  effect: 'read',
})
export class ListAutomationsTool implements ToolHandler<ListAutomationsInput> {
  constructor(
    private readonly automations: Automations,
    private readonly timers: TimerBook,
  ) {}

  async run(caller: Caller, { id, cursor }: ListAutomationsInput): Promise<object> {
    if (id?.trim()) return isTimerId(id) ? this.timers.get(caller, id) : this.automations.one(caller, id, cursor);
    return {
      timers: cursor ? undefined : await this.timers.list(caller),
      ...(await this.automations.list(caller, cursor)),
    };
  }
}
