import type { Caller } from '../../access/caller.js';
import { LIMITS } from '../../common/limits.js';
import { DEVICE_TYPES, type DeviceType } from '../../devices/model/device-types.js';
import { type Organized, Organizer } from '../../devices/organizing/organizer.js';
import { Choice, Flag, Language, NestedList, Text, TextList } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';

class Rename {
  @Text('Name or id')
  target!: string;

  @Text('The new name')
  name!: string;
}

class OrganizeObjectsInput {
  @TextList('Device names, or object ids', { optional: true, max: LIMITS.devicesPerCommand })
  targets?: string[];

  @Text('The new name, for one target', { optional: true })
  name?: string;

  @NestedList('New names for several devices, rooms, functions or objects', Rename, {
    optional: true,
    max: LIMITS.devicesPerCommand,
  })
  renames?: Rename[];

  @Language()
  language?: string;

  @TextList('Rooms to put the targets in', { optional: true })
  add_rooms?: string[];

  @TextList('Rooms to take them out of', { optional: true })
  remove_rooms?: string[];

  @TextList('Functions to give them', { optional: true })
  add_functions?: string[];

  @TextList('Functions to take from them', { optional: true })
  remove_functions?: string[];

  @Flag('Create rooms and functions that do not exist')
  create?: boolean;

  @Choice("The devices' real type; auto takes a correction back", [...DEVICE_TYPES, 'auto'], { optional: true })
  type?: DeviceType | 'auto';

  @Flag('True: open and closed, locked and unlocked, or on and off are the other way round. False confirms them')
  inverted?: boolean;

  @Flag('True keeps the devices out of groups such as "all sockets"; false lets them in')
  ungrouped?: boolean;

  @Flag('Leave the devices out of all lists and commands')
  ignored?: boolean;

  @TextList('Further names for one device. They replace the present ones', {
    optional: true,
    max: LIMITS.nicknamesPerDevice,
  })
  nicknames?: string[];
}

@Tool({
  name: 'organize_objects',
  title: 'Rename, assign and correct',
  description:
    'Renames devices, rooms and objects, adds them to rooms and functions or removes them, and corrects what a device was taken for. To move one, remove and add in one call.',
  input: OrganizeObjectsInput,
  toolset: 'objects',
  effect: 'configure',
  hints: { destructive: false },
})
export class OrganizeObjectsTool implements ToolHandler<OrganizeObjectsInput> {
  constructor(private readonly organizer: Organizer) {}

  run(caller: Caller, input: OrganizeObjectsInput): Promise<Organized> {
    return this.organizer.organize(caller, input);
  }
}
