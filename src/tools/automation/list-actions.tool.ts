import type { Caller } from '../../access/caller.js';
import { ActionLog, type ActionPage } from '../../journal/action-log.js';
import { OUTCOMES } from '../../journal/action-record.js';
import { Choice, Cursor, Integer, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';

class ListActionsInput {
  @Text('Such as -24h or yesterday', { optional: true })
  since?: string;

  @Text('Part of a name, target, tool, user or client', { optional: true })
  query?: string;

  @Choice('Only actions that ended so', OUTCOMES, { optional: true })
  outcome?: string;

  @Integer('Actions per page', { default: 20, min: 1 })
  limit!: number;

  @Cursor()
  cursor?: string;
}

@Tool({
  name: 'list_actions',
  title: 'List actions',
  description:
    "The journal of changes and refusals made through this server, newest first, with before and after. An administrator sees everyone's.",
  input: ListActionsInput,
  toolset: 'automation',
  effect: 'read',
})
export class ListActionsTool implements ToolHandler<ListActionsInput> {
  constructor(private readonly log: ActionLog) {}

  run(caller: Caller, input: ListActionsInput): Promise<ActionPage> {
    return this.log.list(caller, input);
  }
}
