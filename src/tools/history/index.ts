import { HistoryQueryTool } from './history-query.tool.js';
import { SetLoggingTool } from './set-logging.tool.js';

export const HISTORY_TOOLS = [HistoryQueryTool, SetLoggingTool];
