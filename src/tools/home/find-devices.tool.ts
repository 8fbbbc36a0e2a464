import type { Caller } from '../../access/caller.js';
import { DeviceFinder, type FoundDevices } from '../../devices/device-finder.js';
import { type Condition, CONDITIONS } from '../../devices/status/device-status.js';
import { Choice, Cursor, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';

class FindDevicesInput {
  @Text('Part of a name', { optional: true })
  query?: string;

  @Text('Or a floor', { optional: true })
  room?: string;

  @Text('Such as heating', { optional: true })
  function?: string;

  @Text('light, socket, thermostat, blind, window, lock, climate, meter…', { optional: true })
  type?: string;

  @Choice('Only these', CONDITIONS, { optional: true })
  status?: Condition;

  @Cursor()
  cursor?: string;
}

@Tool({
  name: 'find_devices',
  title: 'Find devices',
  description: 'Devices with room, capabilities and present values. Names, rooms and types work in any language.',
  input: FindDevicesInput,
  toolset: 'home',
  effect: 'read',
})
export class FindDevicesTool implements ToolHandler<FindDevicesInput> {
  constructor(private readonly finder: DeviceFinder) {}

  run(caller: Caller, input: FindDevicesInput): Promise<FoundDevices> {
    return this.finder.find(caller, input);
  }
}
