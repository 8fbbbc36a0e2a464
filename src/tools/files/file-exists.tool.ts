import type { Caller } from '../../access/caller.js';
import { FileReader } from '../../files/file-reader.js';
import { Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';

class FileExistsInput {
  @Text('<adapter>/<path>, such as 0_userdata.0/notes/a.txt, or an iobfile:// URI')
  path!: string;
}

@Tool({
  name: 'file_exists',
  title: 'Check a file',
  description: "Whether a file or folder exists in ioBroker's file storage.",
  input: FileExistsInput,
  toolset: 'files',
  effect: 'read',
})
export class FileExistsTool implements ToolHandler<FileExistsInput> {
  constructor(private readonly files: FileReader) {}

  run(caller: Caller, input: FileExistsInput): Promise<{ path: string; exists: boolean }> {
    return this.files.exists(caller, input.path);
  }
}
