import { DateTime } from 'luxon';
import { attempt, Failure } from '../common/failure.js';
import { LIMITS } from '../common/limits.js';
import { fold, quote } from '../common/text.js';
import { parseDuration, parseTime } from '../common/time.js';
import type { Sun, TimeOfDay } from './rule.js';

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
const SUN_WORDS = new Map<string, Sun>([
  ['sunrise', 'sunrise'],
  ['sonnenaufgang', 'sunrise'],
  ['sunset', 'sunset'],
  ['sonnenuntergang', 'sunset'],
]);
// A day on which the clocks do not change.
const PLAIN_DAY = DateTime.utc(2001, 1, 1);

export function wrong(message: string, hint: string): Failure {
  return new Failure('invalid_argument', message, hint);
}

function dayOf(typed: string): number {
  const word = fold(typed);
  const day = DAY_NAMES.findIndex((names) => names.some((name) => fold(`${name}s`).startsWith(word)));
  if (word.length >= 2 && day >= 0) return day;
  throw wrong(`${quote(typed.trim())} is not a weekday.`, 'Write days like mon, Dienstag, mon-fri or weekend.');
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

export function readTimeOfDay(typed: string): TimeOfDay {
  const text = typed.trim();
  const sun = SUN_WORDS.get(text.toLowerCase());
  if (sun) return sun;
  const isClock = /^\d\d?(?:[:.]\d\d(?::\d\d)?)? ?(?:am|pm|uhr)?$/i.test(text);
  const time = isClock && attempt(() => parseTime(text.replace('.', ':'), PLAIN_DAY));
  if (time && !(time instanceof Failure)) return (time.at - PLAIN_DAY.toMillis()) / 1000;
  throw wrong(
    `${quote(typed)} is not a time of day.`,
    'Write it like 06:30, 6pm, sunrise or sunset. A rule repeats, so it takes no date.',
  );
}

export function readDuration(typed: string, longestMs: number = LIMITS.ruleWaitMs): number {
  const ms = parseDuration(typed);
  if (ms === undefined)
    throw wrong(`${quote(typed)} is not a duration.`, 'Write one number with its unit: 30s, 5min or 1.5h.');
  if (ms <= longestMs) return ms;
  throw new Failure('too_large', `${quote(typed)} is longer than ${longestMs / 3_600_000} hours.`, 'Shorten it.');
}

export function readOffset(typed: string): number {
  const [, sign, span = ''] = /^([+\u2212-]?) ?(.*)$/s.exec(typed.trim()) ?? [];
  return readDuration(span, LIMITS.ruleSunOffsetMs) * (sign && sign !== '+' ? -1 : 1);
}

export function cronAt(seconds: number): string {
  if (seconds >= 86_400) throw wrong('24:00 belongs to two days.', 'Write 00:00.');
  return `${seconds % 60} ${Math.floor(seconds / 60) % 60} ${Math.floor(seconds / 3600)} * * *`;
}

/** Cron starts counting again each minute, hour and day, so only their divisors give an even rhythm. */
export function cronEvery(typed: string): string {
  const seconds = readDuration(/\d/.test(typed) ? typed : `1 ${typed.trim()}`) / 1000;
  const divides = (count: number, whole: number): boolean =>
    Number.isInteger(count) && count < whole && whole % count === 0;
  if (divides(seconds, 60)) return `*/${seconds} * * * * *`;
  if (divides(seconds / 60, 60)) return `0 */${seconds / 60} * * * *`;
  if (divides(seconds / 3600, 24)) return `0 0 */${seconds / 3600} * * *`;
  throw wrong(
    `${quote(typed)} does not divide a minute, an hour or a day evenly.`,
    'Use an interval such as 30s, 15min or 2h, or at for once a day.',
  );
}
