import type { Caller } from '../../access/caller.js';
import { type FileList, FileReader } from '../../files/file-reader.js';
import { Cursor, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';

class ListFilesInput {
  @Text('<adapter>[/<folder>], such as 0_userdata.0')
  path!: string;

  @Cursor()
  cursor?: string;
}

@Tool({
  name: 'list_files',
  title: 'List files',
  description: "Lists a folder of ioBroker's file storage. An empty path lists the storages.",
  input: ListFilesInput,
  toolset: 'files',
  effect: 'read',
})
export class ListFilesTool implements ToolHandler<ListFilesInput> {
  constructor(private readonly files: FileReader) {}

  run(caller: Caller, input: ListFilesInput): Promise<FileList> {
    return this.files.list(caller, input.path, input.cursor);
  }
}
