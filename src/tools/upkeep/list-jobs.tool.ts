import type { Caller } from '../../access/caller.js';
import type { CallChannel } from '../../common/call-channel.js';
import { pageOf } from '../../common/paging.js';
import { Cursor, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { JobBook } from '../../upkeep/jobs/job-book.js';
import { viewOf } from '../../upkeep/jobs/job-view.js';

class ListJobsInput {
  @Text('One job, by its job_id. The call waits a while for it to end', { optional: true })
  id?: string;

  @Cursor()
  cursor?: string;
}

@Tool({
  name: 'list_jobs',
  title: 'List jobs',
  description:
    'Backups, updates and other upkeep, newest first: running, done, failed, rolled_back, or unknown where a job was cut short.',
  input: ListJobsInput,
  toolset: 'upkeep',
  effect: 'read',
})
export class ListJobsTool implements ToolHandler<ListJobsInput> {
  constructor(private readonly book: JobBook) {}

  async run(
    _caller: Caller,
    { id, cursor }: ListJobsInput,
    signal: AbortSignal,
    channel: CallChannel,
  ): Promise<object> {
    const all = id ? [await this.book.follow(id, channel, signal)] : await this.book.all();
    const [jobs, page] = pageOf(all, { cursor, limit: 10 }, viewOf);
    return { jobs, ...page };
  }
}
