import type { Caller } from '../../access/caller.js';
import { type SavedScene, SceneWriter } from '../../automation/scene-writer.js';
import { LIMITS } from '../../common/limits.js';
import { AnyValue, NestedList, Text, TextList } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';

class SceneMember {
  @Text('State id')
  id!: string;

  @AnyValue('')
  value!: unknown;
}

class CreateSceneInput {
  @Text('')
  name!: string;

  @NestedList('', SceneMember, { optional: true, max: LIMITS.statesPerWrite })
  members?: SceneMember[];

  @Text('Capture the present values of the devices in this room', { optional: true })
  room?: string;

  @TextList('Capture the present values of these devices, by name or id', { optional: true })
  devices?: string[];

  @Text('Default: scene.0', { optional: true })
  instance?: string;

  @Text('', { optional: true })
  description?: string;
}

@Tool({
  name: 'create_scene',
  title: 'Save a scene',
  description:
    'Creates or replaces a scene of the scenes adapter: values that are set together, given as members or captured as they are now. Saving does not run it.',
  input: CreateSceneInput,
  toolset: 'automation',
  effect: 'configure',
})
export class CreateSceneTool implements ToolHandler<CreateSceneInput> {
  constructor(private readonly scenes: SceneWriter) {}

  run(caller: Caller, input: CreateSceneInput): Promise<SavedScene> {
    return this.scenes.save(caller, input);
  }
}
