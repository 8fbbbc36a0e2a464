import type { Caller } from '../../access/caller.js';
import { Cursor } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { type SceneList, Scenes } from '../../scenes/scenes.js';

class ListScenesInput {
  @Cursor()
  cursor?: string;
}

@Tool({
  name: 'list_scenes',
  title: 'List scenes',
  description: 'The scenes, what each sets, and whether it is active.',
  input: ListScenesInput,
  toolset: 'home',
  effect: 'read',
})
export class ListScenesTool implements ToolHandler<ListScenesInput> {
  constructor(private readonly scenes: Scenes) {}

  run(caller: Caller, input: ListScenesInput): Promise<SceneList> {
    return this.scenes.list(caller, input.cursor);
  }
}
