import { CreateSceneTool } from './create-scene.tool.js';

export const AUTOMATION_TOOLS = [CreateSceneTool];
