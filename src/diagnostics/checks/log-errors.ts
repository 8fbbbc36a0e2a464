import type { LogLine } from '../../iobroker/log-lines.js';
import { excerptOf } from '../../system/log-reader.js';
import type { Finding } from './finding.js';

const REPEATS = 3;
const COMPARED_CHARACTERS = 300;
// A script's name tells which one to mend, so it stays.
const VARIABLE = /(script\.js\.[^\s:]+)|[\w-]+\.\d+\.[^\s"',;]+|\b(?:0x)?[\da-f][\da-f:-]{7,}\b|-?\d+(?:[.,]\d+)*/gi;

function shapeOf({ level, source, message }: LogLine): string {
  const firstLine = message.slice(0, COMPARED_CHARACTERS).split('\n', 1)[0]!;
  return `${level} ${source} ${firstLine.replace(VARIABLE, (_, script?: string) => script ?? '#')}`;
}

/** Errors, and warnings that repeat, grouped where they differ only in numbers and ids. The most frequent come first. */
export function logFindings(lines: LogLine[]): Finding[] {
  const complaints = lines.filter(({ level }) => level === 'error' || level === 'warn');
  return [...Map.groupBy(complaints, shapeOf).values()]
    .filter((group) => group.length >= REPEATS || group[0]!.level === 'error')
    .sort((a, b) => b.length - a.length)
    .map((group) => {
      const { time, level, source, message } = excerptOf(group.at(-1)!);
      const count = `${group.length} ${level === 'error' ? 'error' : 'warning'}${group.length > 1 ? 's' : ''}`;
      return {
        severity: level === 'error' && group.length >= REPEATS ? 'error' : 'warning',
        kind: 'log',
        subject: source,
        message: `${count} like this, the last at ${time}: ${message}`,
        nextStep: `Read the lines around it with get_logs, adapter ${source}.`,
      };
    });
}
