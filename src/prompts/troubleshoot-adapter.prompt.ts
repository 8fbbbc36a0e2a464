import type { Caller } from '../access/caller.js';
import { Prompt, type PromptHandler } from '../mcp/prompts/prompt.js';
import { Suggestions } from '../search/suggestions.js';

@Prompt({
  name: 'troubleshoot_adapter',
  title: 'Troubleshoot an adapter',
  description: 'Find out why an adapter does not work',
  arguments: [{ name: 'instance', description: 'Such as hue.0', required: true }],
  tools: ['list_instances', 'get_logs'],
})
export class TroubleshootAdapterPrompt implements PromptHandler {
  constructor(private readonly suggestions: Suggestions) {}

  text({ instance }: Record<string, string | undefined>): string {
    return [
      `Find out what is wrong with the ioBroker instance ${instance}.`,
      'See in list_instances whether it is enabled, alive and connected, then read its warnings and errors with get_logs.',
      'If they point to the network, read the address from its settings with get_object and try it with ping_host.',
      'Tell me the likeliest cause, the evidence for it, and what I should do. Change nothing without asking me.',
    ].join(' ');
  }

  complete(caller: Caller, argument: string, typed: string): string[] {
    return argument === 'instance' ? this.suggestions.instances(caller, typed) : [];
  }
}
