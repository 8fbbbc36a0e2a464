import type { Caller } from '../../access/caller.js';
import { LIMITS } from '../../common/limits.js';
import { Cursor, Integer, TextList } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { StateReader, type StatesPage } from '../../states/state-reader.js';

class GetStatesInput {
  @TextList('State ids or patterns', { max: LIMITS.idsPerRead })
  ids!: string[];

  @Integer('States per page', { optional: true, min: 1 })
  limit?: number;

  @Cursor()
  cursor?: string;

  @Integer('nextValueOffset of a truncated value', { optional: true, min: 0 })
  valueOffset?: number;
}

@Tool({
  name: 'get_states',
  title: 'Read states',
  description:
    'Current values of states, with unit, time, writer and quality. Ids may hold * wildcards, such as hue.0.*.on.',
  input: GetStatesInput,
  ids: { ids: 'read' },
  toolset: 'states',
  effect: 'read',
})
export class GetStatesTool implements ToolHandler<GetStatesInput> {
  constructor(private readonly states: StateReader) {}

  run(caller: Caller, input: GetStatesInput): Promise<StatesPage> {
    return this.states.page(caller, input);
  }
}
