import { EnergyReportTool } from './energy-report.tool.js';
import { HistoryQueryTool } from './history-query.tool.js';
import { SetLoggingTool } from './set-logging.tool.js';

export const HISTORY_TOOLS = [EnergyReportTool, HistoryQueryTool, SetLoggingTool];
