import { ControlDeviceTool } from './control-device.tool.js';
import { FindDevicesTool } from './find-devices.tool.js';
import { GetChangesTool } from './get-changes.tool.js';
import { HomeOverviewTool } from './home-overview.tool.js';
import { ListScenesTool } from './list-scenes.tool.js';
import { RunSceneTool } from './run-scene.tool.js';
import { UndoTool } from './undo.tool.js';

export const HOME_TOOLS = [
  ControlDeviceTool,
  FindDevicesTool,
  GetChangesTool,
  HomeOverviewTool,
  ListScenesTool,
  RunSceneTool,
  UndoTool,
];
