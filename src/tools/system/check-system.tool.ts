import type { Caller } from '../../access/caller.js';
import { SystemCheck, type SystemReport } from '../../diagnostics/checks/system-check.js';
import { NoInput, Tool, type ToolHandler } from '../../mcp/tools/tool.js';

@Tool({
  name: 'check_system',
  title: 'Check the system',
  description:
    'Finds what needs attention: stopped or disconnected instances, log errors, broken aliases, dangling members, low disk or memory, updates. Each finding has a severity and a next step.',
  input: NoInput,
  toolset: 'system',
  effect: 'read',
})
export class CheckSystemTool implements ToolHandler<NoInput> {
  constructor(private readonly check: SystemCheck) {}

  run(caller: Caller): Promise<SystemReport> {
    return this.check.run(caller);
  }
}
