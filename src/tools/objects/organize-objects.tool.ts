import type { Caller } from '../../access/caller.js';
import { LIMITS } from '../../common/limits.js';
import { type Organized, Organizer } from '../../home/organizer.js';
import { Flag, Language, Text, TextList } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';

class OrganizeObjectsInput {
  @TextList('Device names, or object ids', { max: LIMITS.devicesPerCommand })
  targets!: string[];

  @Text('The new name, for one target', { optional: true })
  name?: string;

  @Language()
  language?: string;

  @TextList('', { optional: true })
  add_rooms?: string[];

  @TextList('', { optional: true })
  remove_rooms?: string[];

  @TextList('', { optional: true })
  add_functions?: string[];

  @TextList('', { optional: true })
  remove_functions?: string[];

  @Flag('Create rooms and functions that do not exist')
  create?: boolean;
}

@Tool({
  name: 'organize_objects',
  title: 'Rename and assign',
  description:
    'Renames a device or object, and adds devices or objects to rooms and functions or removes them. To move one, remove and add in one call.',
  input: OrganizeObjectsInput,
  toolset: 'objects',
  effect: 'configure',
  hints: { destructive: false },
})
export class OrganizeObjectsTool implements ToolHandler<OrganizeObjectsInput> {
  constructor(private readonly organizer: Organizer) {}

  run(caller: Caller, input: OrganizeObjectsInput): Promise<Organized> {
    return this.organizer.organize(caller, input);
  }
}
