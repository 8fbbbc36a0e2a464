import { GetOutlookTool } from './get-outlook.tool.js';

export const OUTLOOK_TOOLS = [GetOutlookTool];
