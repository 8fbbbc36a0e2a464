import type { Caller } from '../../access/caller.js';
import { pageOf } from '../../common/paging.js';
import { localTime } from '../../common/time.js';
import { Cursor } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { Backups } from '../../system/backups.js';

class ListBackupsInput {
  @Cursor()
  cursor?: string;
}

@Tool({
  name: 'list_backups',
  title: 'List backups',
  description: 'The backups, newest first. One that is not onThisHost is known only from the history of backitup.',
  input: ListBackupsInput,
  toolset: 'upkeep',
  effect: 'read',
})
export class ListBackupsTool implements ToolHandler<ListBackupsInput> {
  constructor(private readonly backups: Backups) {}

  async run(_caller: Caller, { cursor }: ListBackupsInput): Promise<object> {
    const [backups, page] = pageOf(
      await this.backups.list(),
      { cursor, limit: 50 },
      ({ name, at, bytes, storedIn }) => ({
        name,
        time: localTime(at),
        onThisHost: bytes !== undefined,
        bytes,
        storedIn,
      }),
    );
    return { backups, ...page };
  }
}
