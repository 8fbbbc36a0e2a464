import type { Caller } from '../../access/caller.js';
import { Commands } from '../../automation/timers/commands.js';
import { Integer, Nested, Scalar, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';

type Typed = string | number | boolean;

export class DeviceSettings {
  @Scalar('', ['boolean'], { optional: true })
  power?: Typed;

  @Scalar('%', ['number', 'string'], { optional: true })
  brightness?: Typed;

  @Scalar('Name or #rrggbb', ['string'], { optional: true })
  color?: Typed;

  @Scalar('Kelvin', ['number', 'string'], { optional: true })
  color_temperature?: Typed;

  @Scalar('%; 100 is open', ['number', 'string'], { optional: true })
  position?: Typed;

  @Scalar('Set-point', ['number', 'string'], { optional: true })
  temperature?: Typed;

  @Scalar('', ['string'], { optional: true })
  mode?: Typed;

  @Scalar('%', ['number', 'string'], { optional: true })
  volume?: Typed;

  @Scalar('', ['boolean'], { optional: true })
  locked?: Typed;

  @Scalar('', ['boolean'], { optional: true })
  stop?: Typed;
}

class ControlDeviceInput {
  @Text('Name or id of one device', { optional: true })
  target?: string;

  @Text('', { optional: true })
  room?: string;

  @Text('', { optional: true })
  function?: string;

  @Text('light, socket, thermostat, blind…', { optional: true })
  type?: string;

  @Nested('', DeviceSettings)
  set!: DeviceSettings;

  @Integer('Do it later', { optional: true, min: 0 })
  delay_seconds?: number;

  @Text('Do it at a time, such as 22:30', { optional: true })
  at?: string;
}

@Tool({
  name: 'control_device',
  title: 'Control devices',
  description:
    'Sets one device (target) or a group (room or function, with type) and reports each as confirmed, unconfirmed, offline or failed. Numbers also take steps as text: "+10", "-1".',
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
