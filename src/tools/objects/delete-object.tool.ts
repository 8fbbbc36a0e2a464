import type { Caller } from '../../access/caller.js';
import { type DeletedObject, ObjectWriter } from '../../installation/objects/object-writer.js';
import { Flag, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';

class DeleteObjectInput {
  @Text('')
  id!: string;

  @Flag('Also delete everything below it')
  recursive?: boolean;
}

@Tool({
  name: 'delete_object',
  title: 'Delete an object',
  description: 'Deletes an object with its value and its room and function assignments.',
  input: DeleteObjectInput,
  toolset: 'objects',
  effect: 'configure',
})
export class DeleteObjectTool implements ToolHandler<DeleteObjectInput> {
  constructor(private readonly objects: ObjectWriter) {}

  run(caller: Caller, input: DeleteObjectInput): Promise<DeletedObject> {
    return this.objects.delete(caller, input.id, input.recursive ?? false);
  }
}
