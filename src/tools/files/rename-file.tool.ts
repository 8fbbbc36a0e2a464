import type { Caller } from '../../access/caller.js';
import { FileWriter } from '../../files/file-writer.js';
import { Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';

class RenameFileInput {
  @Text('<adapter>/<path>, such as 0_userdata.0/notes/a.txt, or an iobfile:// URI')
  path!: string;

  @Text('In the same form')
  new_path!: string;
}

@Tool({
  name: 'rename_file',
  title: 'Move a file',
  description: 'Renames or moves a file or folder within its storage. It never replaces another.',
  input: RenameFileInput,
  toolset: 'files',
  effect: 'configure',
  hints: { idempotent: false },
})
export class RenameFileTool implements ToolHandler<RenameFileInput> {
  constructor(private readonly files: FileWriter) {}

  run(caller: Caller, input: RenameFileInput): Promise<{ path: string }> {
    return this.files.rename(caller, input.path, input.new_path);
  }
}
