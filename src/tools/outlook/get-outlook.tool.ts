import type { Caller } from '../../access/caller.js';
import { Choice, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { Outlook, type OutlookView, type Topic, TOPICS } from '../../outlook/outlook.js';

class GetOutlookInput {
  @Choice('Default: all', TOPICS, { optional: true })
  topic?: Topic;

  @Text('today, tonight, Saturday, a date. Default: the next 7 days', { optional: true })
  from?: string;

  @Text('Its end', { optional: true })
  to?: string;

  @Text('Of the cheapest stretch. Default: 1h', { optional: true })
  duration?: string;
}

@Tool({
  name: 'get_outlook',
  title: 'Outlook',
  description: 'What is coming: weather, appointments, bin days, power prices, sunrise and sunset.',
  input: GetOutlookInput,
  toolset: 'outlook',
  effect: 'read',
})
export class GetOutlookTool implements ToolHandler<GetOutlookInput> {
  constructor(private readonly outlook: Outlook) {}

  run(caller: Caller, input: GetOutlookInput): Promise<OutlookView> {
    return this.outlook.of(caller, input);
  }
}
