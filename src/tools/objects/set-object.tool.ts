import type { Caller } from '../../access/caller.js';
import type { JsonRecord } from '../../common/json.js';
import { AnyObject, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { ObjectWriter, type SavedObject } from '../../objects/object-writer.js';

class SetObjectInput {
  @Text('Object id, or its exact name')
  id!: string;

  @AnyObject('{type, common, native}; type is needed only to create')
  obj!: JsonRecord;
}

@Tool({
  name: 'set_object',
  title: 'Create or edit an object',
  description:
    'Creates an object or edits one. Each given key of common and native replaces the stored key, null removes it, and the rest stays; common.custom merges likewise, by instance. Masked secrets keep their value.',
  input: SetObjectInput,
  ids: { id: 'replace' },
  toolset: 'objects',
  effect: 'configure',
})
export class SetObjectTool implements ToolHandler<SetObjectInput> {
  constructor(private readonly objects: ObjectWriter) {}

  run(caller: Caller, input: SetObjectInput): Promise<SavedObject> {
    return this.objects.set(caller, input.id, input.obj);
  }
}
