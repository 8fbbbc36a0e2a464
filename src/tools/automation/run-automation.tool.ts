import type { Caller } from '../../access/caller.js';
import { Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { type RuleRun, RuleRunner } from '../../rules/rule-runner.js';

class RunAutomationInput {
  @Text('Id or name of a rule')
  id!: string;

  @Text('As if this device had triggered it', { optional: true })
  device?: string;
}

@Tool({
  name: 'run_automation',
  title: 'Run a rule',
  description: "Runs a rule's actions now, whatever its conditions say, and reports like control_device.",
  input: RunAutomationInput,
  toolset: 'automation',
  effect: 'control',
  hints: { idempotent: false },
})
export class RunAutomationTool implements ToolHandler<RunAutomationInput> {
  constructor(private readonly runner: RuleRunner) {}

  run(caller: Caller, { id, device }: RunAutomationInput): Promise<RuleRun> {
    return this.runner.run(caller, id, device);
  }
}
