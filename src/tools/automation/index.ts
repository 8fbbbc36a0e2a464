import { CreateSceneTool } from './create-scene.tool.js';
import { DeleteAutomationTool } from './delete-automation.tool.js';
import { ListActionsTool } from './list-actions.tool.js';
import { ListAutomationsTool } from './list-automations.tool.js';
import { RunAutomationTool } from './run-automation.tool.js';
import { SaveAutomationTool } from './save-automation.tool.js';
import { SendMessageTool } from './send-message.tool.js';

export const AUTOMATION_TOOLS = [
  SendMessageTool,
  CreateSceneTool,
  SaveAutomationTool,
  ListAutomationsTool,
  RunAutomationTool,
  DeleteAutomationTool,
  ListActionsTool,
];
