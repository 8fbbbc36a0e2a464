import type { Caller } from '../../access/caller.js';
import { type DeviceList, DeviceLister } from '../../devices/device-lister.js';
import { Cursor, Language, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';

class ListDevicesInput {
  @Language()
  language?: string;

  @Text('Room name or id', { optional: true })
  room?: string;

  @Cursor()
  cursor?: string;
}

@Tool({
  name: 'list_devices',
  title: 'List devices',
  description: 'Devices by room, each with the state ids behind its controls. For values use find_devices.',
  input: ListDevicesInput,
  toolset: 'objects',
  effect: 'read',
})
export class ListDevicesTool implements ToolHandler<ListDevicesInput> {
  constructor(private readonly devices: DeviceLister) {}

  run(caller: Caller, input: ListDevicesInput): Promise<DeviceList> {
    return this.devices.list(caller, input);
  }
}
