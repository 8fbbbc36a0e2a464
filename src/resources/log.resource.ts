import { auditTime, filter } from 'rxjs';
import type { Caller } from '../access/caller.js';
import { attempt, Failure } from '../common/failure.js';
import { percentDecode } from '../common/text.js';
import { LogFeed } from '../iobroker/log-feed.js';
import { isFromSource, type LogLine } from '../iobroker/log-lines.js';
import { Resource, type ResourceHandler, type Watch } from '../mcp/resources/resource.js';
import { Suggestions } from '../search/suggestions.js';
import { Logs } from '../system/logs.js';

const LINES = 200;
// A line is announced before its process has written it to the file that reads come from.
const FILE_LAG_MS = 150;

@Resource({
  scheme: 'ioblog',
  variable: 'source',
  name: 'log',
  title: 'Log',
  description: 'The latest log lines of an instance such as hue.0, or of "all". Subscribe to hear of new ones.',
})
export class LogResource implements ResourceHandler {
  constructor(
    private readonly logs: Logs,
    private readonly feed: LogFeed,
    private readonly suggestions: Suggestions,
  ) {}

  complete(caller: Caller, typed: string): string[] {
    return this.suggestions.logSources(caller, typed);
  }

  async read(caller: Caller, path: string): Promise<{ source: string; logs: LogLine[] }> {
    const source = percentDecode(path);
    const { logs } = await this.logs.page(caller, { adapter: source, limit: LINES });
    return { source, logs };
  }

  watch(caller: Caller, path: string): Watch {
    this.logs.requireReadable(caller);
    const source = percentDecode(path);
    const changes = this.feed.sources.pipe(
      filter((from) => isFromSource(from, source)),
      auditTime(FILE_LAG_MS),
      filter(() => !(attempt(() => this.logs.requireReadable(caller)) instanceof Failure)),
    );
    return { changes, flowing: () => this.feed.flowing() };
  }

  async changedAt(caller: Caller, path: string): Promise<number> {
    return (await this.read(caller, path)).logs.at(-1)?.ts ?? 0;
  }
}
