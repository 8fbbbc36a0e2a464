import { ConfigureInstanceTool } from './configure-instance.tool.js';
import { CreateBackupTool } from './create-backup.tool.js';
import { ListBackupsTool } from './list-backups.tool.js';
import { ListJobsTool } from './list-jobs.tool.js';
import { ManageAdapterTool } from './manage-adapter.tool.js';

export const UPKEEP_TOOLS = [CreateBackupTool, ListBackupsTool, ManageAdapterTool, ConfigureInstanceTool, ListJobsTool];
