import type { Caller } from '../../access/caller.js';
import { LIMITS } from '../../common/limits.js';
import { FileWriter } from '../../files/file-writer.js';
import { Flag, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';

class WriteFileInput {
  @Text('<adapter>/<path>, such as 0_userdata.0/notes/a.txt, or an iobfile:// URI')
  path!: string;

  @Text('The whole new content', { max: LIMITS.requestBytes })
  content!: string;

  @Flag('content is base64')
  base64?: boolean;

  @Flag('Go ahead even where undo could not bring it back')
  force?: boolean;
}

@Tool({
  name: 'write_file',
  title: 'Write a file',
  description: "Creates or replaces a file in ioBroker's file storage.",
  input: WriteFileInput,
  toolset: 'files',
  effect: 'configure',
})
export class WriteFileTool implements ToolHandler<WriteFileInput> {
  constructor(private readonly files: FileWriter) {}

  run(caller: Caller, input: WriteFileInput): Promise<{ path: string }> {
    return this.files.write(caller, input.path, input.content, input.base64 ?? false, input.force ?? false);
  }
}
