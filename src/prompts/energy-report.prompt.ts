import type { Caller } from '../access/caller.js';
import { Prompt, type PromptHandler } from '../mcp/prompts/prompt.js';
import { containing } from '../search/suggestions.js';

@Prompt({
  name: 'energy_report',
  title: 'Energy report',
  description: 'What the home consumed, and where it went',
  arguments: [{ name: 'period', description: 'Default: last week' }],
  tools: ['energy_report'],
})
export class EnergyReportPrompt implements PromptHandler {
  text({ period }: Record<string, string | undefined>): string {
    return [
      `Report on my energy use for the period ${period ?? 'last week'}.`,
      'Call energy_report with that period as from, and compare "previous".',
      'Give the consumption and its cost, solar production and self-use if there is any, the largest consumers, the standby load, the change, and any unusual day, with units.',
      'Say what notCovered lists instead of estimating it.',
    ].join(' ');
  }

  complete(_caller: Caller, argument: string, typed: string): string[] {
    return argument === 'period'
      ? containing(typed, [
          'today',
          'yesterday',
          'this week',
          'last week',
          'this month',
          'last month',
          'this year',
          'last year',
        ])
      : [];
  }
}
