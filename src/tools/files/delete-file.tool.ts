import type { Caller } from '../../access/caller.js';
import { FileWriter } from '../../files/file-writer.js';
import { Flag, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';

class DeleteFileInput {
  @Text('<adapter>/<path>, such as 0_userdata.0/notes/a.txt, or an iobfile:// URI')
  path!: string;

  @Flag('Needed for a folder that is not empty')
  recursive?: boolean;

  @Flag('Go ahead even where undo could not bring it back')
  force?: boolean;
}

@Tool({
  name: 'delete_file',
  title: 'Delete a file',
  description: "Deletes a file or folder from ioBroker's file storage.",
  input: DeleteFileInput,
  toolset: 'files',
  effect: 'configure',
})
export class DeleteFileTool implements ToolHandler<DeleteFileInput> {
  constructor(private readonly files: FileWriter) {}

  run(caller: Caller, input: DeleteFileInput): Promise<{ path: string; deleted: boolean }> {
    return this.files.delete(caller, input.path, input.recursive ?? false, input.force ?? false);
  }
}
