import type { Caller } from '../../access/caller.js';
import { FileWriter } from '../../files/file-writer.js';
import { Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';

class MkdirInput {
  @Text('<adapter>/<folder>, such as 0_userdata.0/notes')
  path!: string;
}

@Tool({
  name: 'mkdir',
  title: 'Create a folder',
  description: "Creates a folder in ioBroker's file storage.",
  input: MkdirInput,
  toolset: 'files',
  effect: 'configure',
  hints: { destructive: false },
})
export class MkdirTool implements ToolHandler<MkdirInput> {
  constructor(private readonly files: FileWriter) {}

  run(caller: Caller, input: MkdirInput): Promise<{ path: string }> {
    return this.files.makeFolder(caller, input.path);
  }
}
