import { Failure } from './failure.js';
import { fold, quote } from './text.js';

// In the order of Date.getDay.
const DAY_NAMES = [
  ['sunday', 'sonntag'],
  ['monday', 'montag'],
  ['tuesday', 'dienstag'],
  ['wednesday', 'mittwoch'],
  ['thursday', 'donnerstag'],
  ['friday', 'freitag'],
  ['saturday', 'samstag', 'sonnabend'],
];
const DAY_GROUPS: [RegExp, number[]][] = [
  [/^(?:weekdays?|workdays?|werktag[es]?|wochentag[es]?)$/, [1, 2, 3, 4, 5]],
  [/^(?:weekends?|wochenenden?)$/, [6, 0]],
  [/^(?:daily|every day|taglich)$/, [0, 1, 2, 3, 4, 5, 6]],
];

/** From 0 for Sunday, by its folded name or the start of it. */
export function weekdayNamed(word: string): number | undefined {
  const day = DAY_NAMES.findIndex((names) => names.some((name) => fold(`${name}s`).startsWith(word)));
  return word.length >= 2 && day >= 0 ? day : undefined;
}

function dayOf(typed: string): number {
  const day = weekdayNamed(fold(typed));
  if (day !== undefined) return day;
  const hint = 'Write days like mon, Dienstag, mon-fri or weekend.';
  throw new Failure('invalid_argument', `${quote(typed.trim())} is not a weekday.`, hint);
}

function daysIn(typed: string): number[] {
  const group = DAY_GROUPS.find(([spelling]) => spelling.test(fold(typed)));
  if (group) return group[1];
  const [, from, to] = /^(.+?)(?:-|–| to | bis )(.+)$/i.exec(typed) ?? [];
  if (!from || !to) return [dayOf(typed)];
  const first = dayOf(from);
  return Array.from({ length: ((dayOf(to) - first + 7) % 7) + 1 }, (_, index) => (first + index) % 7);
}

export function readDays(typed: string[] = []): number[] | undefined {
  const days = new Set(typed.flatMap((text) => text.split(',')).flatMap(daysIn));
  return days.size > 0 ? [...days].sort((a, b) => a - b) : undefined;
}
