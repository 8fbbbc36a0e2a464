import { stripVTControlCharacters } from 'node:util';

export interface LogLine {
  ts: number;
  level: string;
  source: string;
  message: string;
  host: string;
}

const HEAD =
  /^(\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d\.\d{3}) +- (error|warn|info|debug|silly): (\S*)(?: \((?:\d+|COMPACT)\))? ?/;

/** Reads a host's log file. A line without a time, as in a stack trace, continues the entry before it. */
export function parseLogLines(lines: unknown[], host: string): LogLine[] {
  const entries: LogLine[] = [];
  for (const raw of lines) {
    const line = typeof raw === 'string' ? stripVTControlCharacters(raw).trimEnd() : '';
    const head = HEAD.exec(line);
    const last = entries.at(-1);
    const ts = head ? Date.parse(`${head[1]}T${head[2]}`) : Number.NaN;
    if (head && !Number.isNaN(ts))
      entries.push({ ts, level: head[3]!, source: head[4]!, message: line.slice(head[0].length), host });
    else if (last && line) last.message += `\n${line}`;
  }
  return entries;
}

/** `hue` names every instance of that adapter, `hue.0` one of them. */
export function isFromSource(source: string, wanted: string): boolean {
  const name = wanted
    .trim()
    .toLowerCase()
    .replace(/^system\.(?:adapter\.)?/, '');
  return name === 'all' || `${source.toLowerCase()}.`.startsWith(`${name}.`);
}
