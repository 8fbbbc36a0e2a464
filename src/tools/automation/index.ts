import { CreateSceneTool } from './create-scene.tool.js';
import { ListActionsTool } from './list-actions.tool.js';

export const AUTOMATION_TOOLS = [CreateSceneTool, ListActionsTool];
