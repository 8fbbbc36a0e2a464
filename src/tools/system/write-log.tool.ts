import type { Caller } from '../../access/caller.js';
import { LIMITS } from '../../common/limits.js';
import { Logs } from '../../installation/logs/logs.js';
import { LOG_LEVELS, type LogLevel } from '../../iobroker/log.js';
import { Choice, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';

class WriteLogInput {
  @Text('', { max: LIMITS.logMessageCharacters })
  message!: string;

  @Choice('', LOG_LEVELS, { default: 'info' })
  level!: LogLevel;
}

@Tool({
  name: 'write_log',
  title: 'Write to the log',
  description: "Adds one entry to ioBroker's log.",
  input: WriteLogInput,
  toolset: 'system',
  effect: 'log',
  hints: { idempotent: false },
})
export class WriteLogTool implements ToolHandler<WriteLogInput> {
  constructor(private readonly logs: Logs) {}

  run(caller: Caller, input: WriteLogInput): { message: string; level: string } {
    return this.logs.write(caller, input.message, input.level);
  }
}
