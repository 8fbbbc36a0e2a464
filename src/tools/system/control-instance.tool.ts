import type { Caller } from '../../access/caller.js';
import { Choice, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import {
  INSTANCE_ACTIONS,
  type InstanceAction,
  InstanceController,
  type InstanceResult,
} from '../../system/instance-controller.js';

class ControlInstanceInput {
  @Text('Such as hue.0')
  id!: string;

  @Choice('What to do with it', INSTANCE_ACTIONS)
  action!: InstanceAction;
}

@Tool({
  name: 'control_instance',
  title: 'Start, stop or restart an instance',
  description:
    'Starts, stops or restarts an adapter instance and waits for the result. A stopped instance stays off until it is started.',
  input: ControlInstanceInput,
  toolset: 'system',
  effect: 'configure',
  hints: { idempotent: false },
})
export class ControlInstanceTool implements ToolHandler<ControlInstanceInput> {
  constructor(private readonly instances: InstanceController) {}

  run(caller: Caller, input: ControlInstanceInput): Promise<InstanceResult> {
    return this.instances.control(caller, input.id, input.action);
  }
}
