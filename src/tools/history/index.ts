import { HistoryQueryTool } from './history-query.tool.js';

export const HISTORY_TOOLS = [HistoryQueryTool];
