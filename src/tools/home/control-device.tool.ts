import type { Caller } from '../../access/caller.js';
import { Integer, Nested, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { Commands } from '../../timers/commands.js';
import { DeviceSelection, DeviceSettings } from './device-fields.js';

class ControlDeviceInput extends DeviceSelection {
  @Nested('New values', DeviceSettings)
  set!: DeviceSettings;

  @Text('Then go back to how it was, such as 20min', { optional: true })
  for?: string;

  @Integer('Do it later', { optional: true, min: 0 })
  delay_seconds?: number;

  @Text('Do it at a time, such as 22:30, Monday 8:00 or sunset', { optional: true })
  at?: string;
}

@Tool({
  name: 'control_device',
  title: 'Control devices',
  description:
    'Sets devices or variables by name (target, targets) or a group (room or function, with type), and reports each as confirmed, unconfirmed, offline or failed. Numbers also take steps as text: "+10", "-1".',
  input: ControlDeviceInput,
  toolset: 'home',
  effect: 'control',
  hints: { idempotent: false },
})
export class ControlDeviceTool implements ToolHandler<ControlDeviceInput> {
  constructor(private readonly commands: Commands) {}

  run(caller: Caller, input: ControlDeviceInput): Promise<object> {
    return this.commands.controlDevice(caller, input);
  }
}
