import { DeleteFileTool } from './delete-file.tool.js';
import { FileExistsTool } from './file-exists.tool.js';
import { ListFilesTool } from './list-files.tool.js';
import { MkdirTool } from './mkdir.tool.js';
import { ReadFileTool } from './read-file.tool.js';
import { RenameFileTool } from './rename-file.tool.js';
import { WriteFileTool } from './write-file.tool.js';

export const FILES_TOOLS = [
  DeleteFileTool,
  FileExistsTool,
  ListFilesTool,
  MkdirTool,
  ReadFileTool,
  RenameFileTool,
  WriteFileTool,
];
