import type { Caller } from '../access/caller.js';
import { Prompt, type PromptHandler } from '../mcp/prompts/prompt.js';
import { Suggestions } from '../search/suggestions.js';

@Prompt({
  name: 'create_scene',
  title: 'Create a scene',
  description: 'Set up a scene step by step and save it',
  arguments: [
    { name: 'room', description: 'The room it is for' },
    { name: 'name', description: 'What to call it' },
  ],
  tools: ['find_devices', 'create_scene'],
})
export class CreateScenePrompt implements PromptHandler {
  constructor(private readonly suggestions: Suggestions) {}

  text({ room, name }: Record<string, string | undefined>): string {
    return [
      `Help me create a scene${name ? ` called ${name}` : ''}${room ? ` for the room ${room}` : ''}.`,
      'Ask for the room and the name if I have not given them, and show me the devices there with find_devices.',
      'Ask what each should do, and offer to try it with control_device so that I can see it.',
      'When I am content, save it with create_scene, capturing the present values of those devices, and tell me how to run it.',
    ].join(' ');
  }

  complete(caller: Caller, argument: string, typed: string): string[] {
    return argument === 'room' ? this.suggestions.rooms(caller, typed) : [];
  }
}
