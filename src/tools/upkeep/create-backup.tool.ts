import type { Caller } from '../../access/caller.js';
import type { CallChannel } from '../../common/call-channel.js';
import { NoInput, Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { BackupMaker } from '../../upkeep/backup-maker.js';

@Tool({
  name: 'create_backup',
  title: 'Make a backup',
  description:
    'Backs ioBroker up, through backitup where that runs, and validates the archive. It is a job: unless status is done, there is no backup yet.',
  input: NoInput,
  toolset: 'upkeep',
  effect: 'upkeep',
  hints: { destructive: false, idempotent: false },
})
export class CreateBackupTool implements ToolHandler<NoInput> {
  constructor(private readonly backups: BackupMaker) {}

  run(caller: Caller, _input: NoInput, signal: AbortSignal, channel: CallChannel): Promise<object> {
    return this.backups.create(caller, { channel, signal });
  }
}
