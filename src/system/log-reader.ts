import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import type { Gaps } from '../common/gaps.js';
import { abbreviate } from '../common/text.js';
import { localTime } from '../common/time.js';
import type { LogLine } from '../iobroker/log-lines.js';
import { Logs, presentLogLine } from './logs.js';

const MESSAGE_CHARACTERS = 400;

export interface LogExcerpt {
  time: string;
  level: string;
  source: string;
  message: string;
}

export function excerptOf(line: LogLine): LogExcerpt {
  const { ts, level, source, message } = presentLogLine(line);
  return { time: localTime(ts), level, source, message: abbreviate(message, MESSAGE_CHARACTERS) };
}

/** The log as a side source: without it, an answer is shorter and says so. */
@Injectable()
export class LogReader {
  constructor(private readonly logs: Logs) {}

  async lines(caller: Caller, gaps: Gaps): Promise<LogLine[]> {
    const log = await gaps.tolerate('Log', () => this.logs.recent(caller));
    if (log?.silentHosts) gaps.add('Log', `No answer from ${log.silentHosts.join(', ')}.`);
    return log?.lines ?? [];
  }
}
