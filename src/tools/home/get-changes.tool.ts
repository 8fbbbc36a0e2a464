import type { Caller } from '../../access/caller.js';
import { type Changes, RecentChanges } from '../../devices/recent/recent-changes.js';
import { Cursor, Integer, Text, TextList } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';

class GetChangesInput {
  @Text('A time such as -10m or 18:30, or nextSince', { optional: true })
  since?: string;

  @TextList('Ids, patterns or device names', { optional: true })
  ids?: string[];

  @Text('Or a floor', { optional: true })
  room?: string;

  @Integer('Wait for the next change', { optional: true, min: 0, max: 50 })
  wait_seconds?: number;

  @Cursor()
  cursor?: string;
}

@Tool({
  name: 'get_changes',
  title: 'Recent changes',
  description: 'What changed lately and who wrote it, newest first. Without ids, events come before measurements.',
  input: GetChangesInput,
  toolset: 'home',
  effect: 'read',
})
export class GetChangesTool implements ToolHandler<GetChangesInput> {
  constructor(private readonly changes: RecentChanges) {}

  run(caller: Caller, input: GetChangesInput, signal: AbortSignal): Promise<Changes> {
    return this.changes.list(caller, input, signal);
  }
}
