import type { Caller } from '../../access/caller.js';
import { LIMITS } from '../../common/limits.js';
import { type Measure, MEASURES } from '../../history/history-subjects.js';
import { LoggingWriter } from '../../history/logging-writer.js';
import { Choice, Flag, Text, TextList } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';

class SetLoggingInput {
  @TextList('Devices, rooms or states, by name or id', { min: 1, max: LIMITS.namesPerCall })
  ids!: string[];

  @Flag('Switching it off keeps what is stored', {})
  enabled!: boolean;

  @Choice("Default: all of a device's usual values", MEASURES, { optional: true })
  measure?: Measure;

  @Text("Such as sql.0. Default: the system's", { optional: true })
  instance?: string;

  @Flag('Also give what is logged already these settings')
  reset?: boolean;
}

@Tool({
  name: 'set_logging',
  title: 'Switch logging on or off',
  description:
    'Starts or stops recording the history of devices or states, with settings that suit each kind of value.',
  input: SetLoggingInput,
  toolset: 'history',
  effect: 'configure',
  hints: { destructive: false },
})
export class SetLoggingTool implements ToolHandler<SetLoggingInput> {
  constructor(private readonly logging: LoggingWriter) {}

  run(caller: Caller, input: SetLoggingInput): Promise<object> {
    return this.logging.set(caller, input);
  }
}
