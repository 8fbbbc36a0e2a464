import type { Caller } from '../../access/caller.js';
import { UsageFinder, type Usages } from '../../diagnostics/usages/usage-finder.js';
import { Flag, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { type DeletedObject, ObjectWriter } from '../../objects/object-writer.js';

class DeleteObjectInput {
  @Text('Object id, or its exact name')
  id!: string;

  @Flag('Also delete everything below it')
  recursive?: boolean;

  @Flag('Go ahead even where undo could not bring it back')
  force?: boolean;
}

@Tool({
  name: 'delete_object',
  title: 'Delete an object',
  description: 'Deletes an object with its value and its room and function assignments, and reports what used it.',
  input: DeleteObjectInput,
  ids: { id: 'replace' },
  toolset: 'objects',
  effect: 'configure',
})
export class DeleteObjectTool implements ToolHandler<DeleteObjectInput> {
  constructor(
    private readonly objects: ObjectWriter,
    private readonly usages: UsageFinder,
  ) {}

  async run(
    caller: Caller,
    { id, recursive = false, force = false }: DeleteObjectInput,
  ): Promise<DeletedObject & { usages: Usages }> {
    const usages = await this.usages.of(caller, id, recursive);
    return { ...(await this.objects.delete(caller, id, recursive, { findings: { usages }, mayLose: force })), usages };
  }
}
