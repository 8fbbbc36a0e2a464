import { DAY_MS } from '../../common/time.js';
import type { LogLine } from '../../iobroker/log-lines.js';
import { excerptOf } from '../../system/log-reader.js';
import type { Finding } from './finding.js';

const REPEATS = 3;
const FLOOD = 100;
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
        advice: 'Read the lines around it.',
        calls: [['get_logs', { adapter: source }]],
      };
    });
}

/** States that the last day's lines keep naming, at any level: one wrong type can write a line for each value. */
export function logFloods(lines: LogLine[], statesIn: (text: string) => string[]): Finding[] {
  const mentions = lines
    .filter(({ ts }) => ts > Date.now() - DAY_MS)
    .flatMap((line) => statesIn(line.message.slice(0, COMPARED_CHARACTERS)).map((id) => ({ id, line })));
  return [...Map.groupBy(mentions, ({ id }) => id)]
    .filter(([, own]) => own.length >= FLOOD)
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([id, own]) => {
      const { source, message } = excerptOf(own.at(-1)!.line);
      return {
        severity: 'warning',
        kind: 'log_flood',
        subject: id,
        message: `${own.length} lines of the last day name it. The last is from ${source}: ${message}`,
        advice: 'Find what writes it, and mend that or the type and range of the state.',
        calls: [['explain_state', { id }]],
      };
    });
}
