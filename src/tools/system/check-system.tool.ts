import type { Caller } from '../../access/caller.js';
import type { CallChannel } from '../../common/call-channel.js';
import { SystemCheck, type SystemReport } from '../../diagnostics/checks/system-check.js';
import { NoInput, Tool, type ToolHandler } from '../../mcp/tools/tool.js';

@Tool({
  name: 'check_system',
  title: 'Check the system',
  description:
    'Finds what needs attention: instances, hosts, the log, backups, updates, silent or roomless devices, broken links, leftovers, floods. Each finding has a severity, and a nextStep: a tool with its arguments.',
  input: NoInput,
  toolset: 'system',
  effect: 'read',
})
export class CheckSystemTool implements ToolHandler<NoInput> {
  constructor(private readonly check: SystemCheck) {}

  run(caller: Caller, _input: NoInput, _signal: AbortSignal, channel: CallChannel): Promise<SystemReport> {
    return this.check.run(caller, (tool) => channel.offers(tool));
  }
}
