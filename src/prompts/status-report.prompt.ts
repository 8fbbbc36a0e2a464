import type { Caller } from '../access/caller.js';
import { Prompt, type PromptHandler } from '../mcp/prompts/prompt.js';
import { Suggestions } from '../search/suggestions.js';

@Prompt({
  name: 'status_report',
  title: 'Status report',
  description: 'What needs attention in the home right now',
  arguments: [{ name: 'room', description: 'Only this room or floor' }],
  tools: ['home_overview'],
})
export class StatusReportPrompt implements PromptHandler {
  constructor(private readonly suggestions: Suggestions) {}

  text({ room }: Record<string, string | undefined>): string {
    return [
      `Give me a short status report on ${room ? `the room ${room}` : 'my home'}, using home_overview.`,
      'Begin with what needs my attention: alarms, unlocked doors, open windows, offline devices and low batteries.',
      'Then say what is switched on, and mention any room that is unusually cold, warm or damp. Change nothing.',
    ].join(' ');
  }

  complete(caller: Caller, argument: string, typed: string): string[] {
    return argument === 'room' ? this.suggestions.rooms(caller, typed) : [];
  }
}
