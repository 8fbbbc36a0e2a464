import { Injectable } from '@nestjs/common';
import { Access } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { Policy } from '../access/policy.js';
import { maskText } from '../access/secrets.js';
import { Catalog } from '../catalog/catalog.js';
import { asFailure, Failure } from '../common/failure.js';
import { LIMITS } from '../common/limits.js';
import { badCursor, type PageInfo, takeFitting } from '../common/paging.js';
import { type Range, rangeOf, stated } from '../common/range.js';
import { abbreviate } from '../common/text.js';
import { TimeSlicer } from '../common/time-slicer.js';
import { localTime } from '../common/time.js';
import { isFromSource, type LogLine, parseLogLines } from '../iobroker/log-lines.js';
import { Messenger } from '../iobroker/messenger.js';
import { StatesDb } from '../iobroker/states-db.js';

export interface LogRequest {
  level?: string[];
  from_ts?: number;
  from?: string;
  to?: string;
  query?: string;
  adapter?: string;
  limit: number;
  cursor?: string;
}

export interface RecentLog {
  lines: LogLine[];
  silentHosts?: string[];
}

export interface LogPage extends PageInfo {
  logs: (LogLine & { time: string })[];
  /** The range, where one was asked for in words. */
  from?: string;
  to?: string;
  /** The time of the oldest line searched. */
  reachesBack?: number;
  silentHosts?: string[];
}

/** New lines keep arriving, so a cursor is a time and the number of lines of that millisecond still to come. */
function endOf(lines: LogLine[], cursor: string | undefined): number {
  if (!cursor) return lines.length;
  const [, ts, count] = /^(\d+)\.(\d+)$/.exec(cursor) ?? [];
  if (!ts) throw badCursor(cursor);
  return Math.min(lines.length, lines.filter((line) => line.ts < Number(ts)).length + Number(count));
}

function cursorBefore(lines: LogLine[], index: number): string | undefined {
  const ts = lines[index]?.ts;
  return index > 0 ? `${ts}.${index - lines.findIndex((line) => line.ts === ts)}` : undefined;
}

export function presentLogLine(line: LogLine): LogLine {
  return { ...line, message: maskText(abbreviate(line.message, LIMITS.logMessageCharacters)) };
}

function spanOf({ from, to, from_ts: earliest = 0 }: LogRequest): Range {
  const range = (from ?? to) ? rangeOf(from, to) : { from: 0, to: Infinity };
  return { from: Math.max(range.from, earliest), to: range.to };
}

/** In the line as it is shown, or a search could spell out a secret that is masked in it. */
function mentions(line: LogLine, words: string[]): boolean {
  const holdsAll = ({ source, message }: LogLine): boolean => {
    const text = `${source} ${message}`.toLowerCase();
    return words.every((word) => text.includes(word));
  };
  return holdsAll(line) && holdsAll(presentLogLine(line));
}

@Injectable()
export class Logs {
  constructor(
    private readonly catalog: Catalog,
    private readonly access: Access,
    private readonly messenger: Messenger,
    private readonly states: StatesDb,
    private readonly policy: Policy,
  ) {}

  /** Log lines can tell of anything in the installation; ioBroker admin asks for the same right. */
  requireReadable(caller: Caller): void {
    this.access.require(caller, 'other.execute', 'read the log');
  }

  /** The newest matching lines, oldest first. The cursor leads to older ones. */
  async page(caller: Caller, request: LogRequest): Promise<LogPage> {
    const { level, adapter, limit, cursor } = request;
    const { from, to } = spanOf(request);
    const words = request.query?.normalize().toLowerCase().split(/\s+/) ?? [];
    const { lines, silentHosts } = await this.recent(caller);
    const chosen = lines.filter(
      (line) =>
        line.ts >= from &&
        line.ts < to &&
        (!level?.length || level.includes(line.level)) &&
        (!adapter || isFromSource(line.source, adapter)),
    );
    const fits = await new TimeSlicer().map(words.length > 0 ? chosen : [], (line) => mentions(line, words));
    const matches = chosen.filter((_, index) => fits[index] ?? true);
    const end = endOf(matches, cursor);
    const logs = takeFitting(matches.slice(Math.max(0, end - limit), end).reverse(), (line) => ({
      ...presentLogLine(line),
      time: localTime(line.ts),
    })).reverse();
    return {
      logs,
      ...((request.from ?? request.to) && stated({ from, to: Math.min(to, Date.now()) })),
      total: matches.length,
      nextCursor: cursorBefore(matches, end - logs.length),
      reachesBack: lines[0]?.ts,
      silentHosts,
    };
  }

  /** The end of the log file of every running host, merged by time. Show a line only through `presentLogLine`. */
  async recent(caller: Caller): Promise<RecentLog> {
    this.requireReadable(caller);
    const hosts = this.catalog.below('system.host').filter(({ type }) => type === 'host');
    const alive = await this.states.aliveAmong(hosts.map(({ id }) => id));
    const names = [...alive].map((id) => id.replace('system.host.', ''));
    const asked = [...new Set([this.messenger.hostName, ...names])];
    const answers = await Promise.all(asked.map((host) => this.linesOf(host).catch(asFailure)));
    if (answers.every((answer) => answer instanceof Failure)) throw answers[0]!;
    const silentHosts = asked.filter((_, index) => answers[index] instanceof Failure);
    const lines = answers.flatMap((answer) => (answer instanceof Failure ? [] : answer)).sort((a, b) => a.ts - b.ts);
    return { lines, silentHosts: silentHosts.length > 0 ? silentHosts : undefined };
  }

  private async linesOf(host: string): Promise<LogLine[]> {
    const answer = await this.messenger.askHost(`system.host.${host}`, 'getLogs', LIMITS.logLinesSearched);
    // The last item is the file's size.
    const lines = parseLogLines(Array.isArray(answer) ? answer.slice(0, -1) : [], host);
    return lines.filter(({ source, message }) => !this.policy.isHidden(source) && !this.policy.mentionsHidden(message));
  }
}
