import type { Caller } from '../../access/caller.js';
import { type SceneRun, SceneRunner } from '../../automation/scene-runner.js';
import { Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';

class RunSceneInput {
  @Text('Name or id')
  scene!: string;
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
  constructor(private readonly runner: SceneRunner) {}

  run(caller: Caller, input: RunSceneInput): Promise<SceneRun> {
    return this.runner.run(caller, input.scene);
  }
}
