import { CreateAliasTool } from './create-alias.tool.js';
import { CreateStateTool } from './create-state.tool.js';
import { DeleteObjectTool } from './delete-object.tool.js';
import { GetObjectTool } from './get-object.tool.js';
import { ListDevicesTool } from './list-devices.tool.js';
import { ListFunctionsTool } from './list-functions.tool.js';
import { ListRoomsTool } from './list-rooms.tool.js';
import { OrganizeObjectsTool } from './organize-objects.tool.js';
import { ReplaceDeviceTool } from './replace-device.tool.js';
import { SearchObjectsTool } from './search-objects.tool.js';
import { SetObjectTool } from './set-object.tool.js';

export const OBJECTS_TOOLS = [
  CreateStateTool,
  DeleteObjectTool,
  GetObjectTool,
  ListDevicesTool,
  ListFunctionsTool,
  ListRoomsTool,
  OrganizeObjectsTool,
  SearchObjectsTool,
  SetObjectTool,
  CreateAliasTool,
  ReplaceDeviceTool,
];
