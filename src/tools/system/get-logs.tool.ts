import type { Caller } from '../../access/caller.js';
import { LOG_LEVELS } from '../../iobroker/log.js';
import { ChoiceList, Cursor, Integer, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { type LogPage, Logs } from '../../system/logs.js';

class GetLogsInput {
  @ChoiceList('Only these levels', LOG_LEVELS, { optional: true })
  level?: string[];

  @Text('Words in the line', { optional: true })
  query?: string;

  @Text('As in history_query: -2h, last night', { optional: true })
  from?: string;

  @Text('Its end', { optional: true })
  to?: string;

  @Integer('Or ms since 1970', { optional: true, min: 0 })
  from_ts?: number;

  @Integer('Lines per page', { default: 200, min: 1 })
  limit!: number;

  @Text('Adapter or instance, such as hue or hue.0', { optional: true })
  adapter?: string;

  @Cursor()
  cursor?: string;
}

@Tool({
  name: 'get_logs',
  title: 'Read the log',
  description: "The latest lines of ioBroker's log, oldest first. The cursor leads further back.",
  input: GetLogsInput,
  toolset: 'system',
  effect: 'read',
})
export class GetLogsTool implements ToolHandler<GetLogsInput> {
  constructor(private readonly logs: Logs) {}

  run(caller: Caller, input: GetLogsInput): Promise<LogPage> {
    return this.logs.page(caller, input);
  }
}
