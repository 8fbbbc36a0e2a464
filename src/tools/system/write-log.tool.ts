import type { Caller } from '../../access/caller.js';
import { LIMITS } from '../../common/limits.js';
import { LOG_LEVELS, type LogLevel } from '../../iobroker/log.js';
import { Choice, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { LogWriter } from '../../system/log-writer.js';

class WriteLogInput {
  @Text('The text of the entry', { max: LIMITS.logMessageCharacters })
  message!: string;

  @Choice('Its severity', LOG_LEVELS, { default: 'info' })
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
  constructor(private readonly logs: LogWriter) {}

  run(caller: Caller, input: WriteLogInput): Promise<{ message: string; level: string }> {
    return this.logs.write(caller, input.message, input.level);
  }
}
