import { CheckSystemTool } from './check-system.tool.js';
import { ControlInstanceTool } from './control-instance.tool.js';
import { ExplainStateTool } from './explain-state.tool.js';
import { FindUsagesTool } from './find-usages.tool.js';
import { GetLogsTool } from './get-logs.tool.js';
import { ListAdaptersTool } from './list-adapters.tool.js';
import { ListHostsTool } from './list-hosts.tool.js';
import { ListInstancesTool } from './list-instances.tool.js';
import { PingHostTool } from './ping-host.tool.js';
import { SearchAdapterRepositoryTool } from './search-adapter-repository.tool.js';
import { SystemInfoTool } from './system-info.tool.js';
import { WriteLogTool } from './write-log.tool.js';

export const SYSTEM_TOOLS = [
  CheckSystemTool,
  ControlInstanceTool,
  ExplainStateTool,
  FindUsagesTool,
  GetLogsTool,
  ListAdaptersTool,
  ListHostsTool,
  ListInstancesTool,
  PingHostTool,
  SearchAdapterRepositoryTool,
  SystemInfoTool,
  WriteLogTool,
];
