import type { Caller } from '../../access/caller.js';
import { Cursor, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { type ObjectPage, ObjectReader } from '../../objects/object-reader.js';

class GetObjectInput {
  @Text('Object id or name')
  id!: string;

  @Cursor()
  cursor?: string;
}

@Tool({
  name: 'get_object',
  title: 'Read an object',
  description: "An object's definition (common and native), with secrets masked. For a state's value use get_states.",
  input: GetObjectInput,
  ids: { id: 'object' },
  toolset: 'objects',
  effect: 'read',
})
export class GetObjectTool implements ToolHandler<GetObjectInput> {
  constructor(private readonly objects: ObjectReader) {}

  run(caller: Caller, input: GetObjectInput): Promise<ObjectPage> {
    return this.objects.page(caller, input.id, input.cursor);
  }
}
