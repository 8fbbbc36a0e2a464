import type { Caller } from '../access/caller.js';
import { containing } from '../access/suggestions.js';
import { Prompt, type PromptHandler } from '../mcp/prompts/prompt.js';

@Prompt({
  name: 'energy_report',
  title: 'Energy report',
  description: 'What the home consumed, and where it went',
  arguments: [{ name: 'period', description: 'Default: last week' }],
  tools: ['find_devices', 'history_query'],
})
export class EnergyReportPrompt implements PromptHandler {
  text({ period }: Record<string, string | undefined>): string {
    return [
      `Report on my energy use for the period ${period ?? 'last week'}.`,
      'With find_devices, find the meters and the sockets that have logged states.',
      'Query their energy states with history_query, with agg consumption and one bucket a day, and the period before it to compare.',
      'Give the total, the largest consumers and any unusual day, with units. Say which devices have no history instead of estimating.',
    ].join(' ');
  }

  complete(_caller: Caller, argument: string, typed: string): string[] {
    return argument === 'period'
      ? containing(typed, ['today', 'yesterday', 'this week', 'last week', 'this month', 'last month'])
      : [];
  }
}
