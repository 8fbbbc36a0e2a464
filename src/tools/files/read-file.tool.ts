import type { Caller } from '../../access/caller.js';
import { type FileContent, FileReader } from '../../files/file-reader.js';
import { Flag, Integer, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';

class ReadFileInput {
  @Text('<adapter>/<path>, such as 0_userdata.0/notes/a.txt, or an iobfile:// URI')
  path!: string;

  @Flag('base64 even for text')
  base64?: boolean;

  @Integer('First byte', { optional: true, min: 0 })
  offset?: number;

  @Integer('Bytes; default 524288', { optional: true, min: 1 })
  length?: number;
}

@Tool({
  name: 'read_file',
  title: 'Read a file',
  description:
    "Reads a file from ioBroker's file storage, as text or else as base64. While truncated is true, continue at nextOffset.",
  input: ReadFileInput,
  toolset: 'files',
  effect: 'read',
  boundsOwnResult: true,
})
export class ReadFileTool implements ToolHandler<ReadFileInput> {
  constructor(private readonly files: FileReader) {}

  run(caller: Caller, input: ReadFileInput): Promise<FileContent> {
    return this.files.read(caller, input.path, input);
  }
}
