import type { Caller } from '../../access/caller.js';
import { StateExplainer, type Explanation } from '../../diagnostics/state-explainer.js';
import { Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';

class ExplainStateInput {
  @Text('A state or an alias')
  id!: string;
}

@Tool({
  name: 'explain_state',
  title: 'Explain a state',
  description:
    'Why a state has its value: who wrote it, what else can write it, and the changes and log lines around that moment.',
  input: ExplainStateInput,
  ids: { id: 'read' },
  toolset: 'system',
  effect: 'read',
})
export class ExplainStateTool implements ToolHandler<ExplainStateInput> {
  constructor(private readonly explainer: StateExplainer) {}

  run(caller: Caller, input: ExplainStateInput): Promise<Explanation> {
    return this.explainer.explain(caller, input.id);
  }
}
