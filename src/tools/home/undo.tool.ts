import type { Caller } from '../../access/caller.js';
import { Undoer, type Undone } from '../../changes/undoer.js';
import { Flag, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { Interruptions } from '../../rules/interruptions.js';

class UndoInput {
  @Text('From a result', { optional: true })
  action_id?: string;

  @Flag('Even if something has changed since')
  force?: boolean;
}

@Tool({
  name: 'undo',
  title: 'Undo',
  description: 'Takes back one whole call, by default your last, if recent.',
  input: UndoInput,
  toolset: 'home',
  effect: 'either',
  hints: { idempotent: false },
})
export class UndoTool implements ToolHandler<UndoInput> {
  constructor(
    private readonly undoer: Undoer,
    private readonly interruptions: Interruptions,
  ) {}

  run(caller: Caller, input: UndoInput): Promise<Undone> {
    return this.undoer.undo(caller, input.action_id, input.force ?? false, (changes) =>
      this.interruptions.by(caller, changes),
    );
  }
}
