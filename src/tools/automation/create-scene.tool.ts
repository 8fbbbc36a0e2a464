import type { Caller } from '../../access/caller.js';
import { LIMITS } from '../../common/limits.js';
import { AnyValue, Flag, Nested, NestedList, Text, TextList } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { type SavedScene, SceneWriter } from '../../scenes/scene-writer.js';
import { DeviceSelection, DeviceSettings } from '../home/device-fields.js';

class SceneMember extends DeviceSelection {
  @Text('State id or name', { optional: true })
  id?: string;

  @AnyValue('With id: what to set it to', { optional: true })
  value?: unknown;

  @Nested('As in control_device, without steps or toggle', DeviceSettings, { optional: true })
  set?: DeviceSettings;
}

class CreateSceneInput extends DeviceSelection {
  @Text("The scene's name")
  name!: string;

  @NestedList('Each has id and value, or set with its devices', SceneMember, {
    optional: true,
    max: LIMITS.statesPerWrite,
  })
  members?: SceneMember[];

  @TextList('The same as targets', { optional: true })
  devices?: string[];

  @Flag('Keep the members that are not named')
  update?: boolean;

  @TextList('Devices or state ids to take out; the rest stays', { optional: true })
  remove?: string[];

  @Text('Default: scene.0', { optional: true })
  instance?: string;

  @Text('What the scene is for', { optional: true })
  description?: string;
}

@Tool({
  name: 'create_scene',
  title: 'Save a scene',
  description:
    'Creates or replaces a scene of the scenes adapter: values that are set together, given as members, or captured as they are now from target, room or type. Saving does not run it.',
  input: CreateSceneInput,
  ids: { 'members.id': 'write' },
  toolset: 'automation',
  effect: 'configure',
})
export class CreateSceneTool implements ToolHandler<CreateSceneInput> {
  constructor(private readonly scenes: SceneWriter) {}

  run(caller: Caller, input: CreateSceneInput): Promise<SavedScene> {
    return this.scenes.save(caller, input);
  }
}
