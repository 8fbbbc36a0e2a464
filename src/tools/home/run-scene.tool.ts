import type { Caller } from '../../access/caller.js';
import { Integer, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { Commands } from '../../timers/commands.js';

class RunSceneInput {
  @Text('Name or id')
  scene!: string;

  @Integer('Do it later', { optional: true, min: 0 })
  delay_seconds?: number;

  @Text('Do it at a time, such as 22:30', { optional: true })
  at?: string;
}

@Tool({
  name: 'run_scene',
  title: 'Run a scene',
  description: 'Runs a scene and reports which of its members confirmed.',
  input: RunSceneInput,
  toolset: 'home',
  effect: 'control',
})
export class RunSceneTool implements ToolHandler<RunSceneInput> {
  constructor(private readonly commands: Commands) {}

  run(caller: Caller, input: RunSceneInput): Promise<object> {
    return this.commands.runScene(caller, input);
  }
}
