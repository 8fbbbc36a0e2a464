import { Failure } from '../common/failure.js';
import type { Range } from '../common/range.js';
import { quote } from '../common/text.js';
import { readDays } from '../common/weekdays.js';

const DAY_MINUTES = 24 * 60;
const MOST_SPANS = 12;
const DAYS = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'];
const CLOCK = String.raw`(\d\d?)(?:[:.](\d\d))? ?(am|pm|uhr|h)?`;
const SPAN = new RegExp(`^(?:from |von )?${CLOCK} ?(?:-|–|to|bis) ?${CLOCK}$`, 'i');

function minutesOf([hours, minutes = '0', suffix = '']: (string | undefined)[]): number {
  const hour = /m$/i.test(suffix) ? (Number(hours) % 12) + (/p/i.test(suffix) ? 12 : 0) : Number(hours);
  return Number(minutes) < 60 ? hour * 60 + Number(minutes) : Infinity;
}

function spanOf(typed: string): [from: number, to: number] {
  const parts = SPAN.exec(typed.trim())?.slice(1) ?? [];
  const [from, to] = [minutesOf(parts.slice(0, 3)), minutesOf(parts.slice(3))];
  if (from < DAY_MINUTES && to <= DAY_MINUTES && from !== to) return [from, to > from ? to : to + DAY_MINUTES];
  throw new Failure('invalid_argument', `${quote(typed)} are no hours of a day.`, 'Write them like 8-17 or 22:30-6.');
}

function spansOf(hours: string): [from: number, to: number][] {
  const typed = hours.split(/[,;]| and | und /);
  if (typed.length > MOST_SPANS) throw new Failure('too_large', `hours takes ${MOST_SPANS} spans.`, 'Join some.');
  return typed.map(spanOf).sort(([one], [other]) => one - other);
}

const clockOf = (minutes: number): string => new Date(minutes * 60_000).toISOString().slice(11, 16);

/** The hours and days as they were understood. */
export interface Schedule {
  /** Such as 22:00-06:00. */
  hours?: string[];
  days?: string[];
}

export function scheduleOf(hours?: string, days?: string[]): Schedule | undefined {
  const weekdays = readDays(days);
  if (!hours && !weekdays) return undefined;
  return {
    hours: hours ? spansOf(hours).map((span) => span.map(clockOf).join('-')) : undefined,
    days: weekdays?.map((day) => DAYS[day]!),
  };
}

/** The parts of a range that count, in order. Hours that pass midnight belong to the day on which they start. */
export function windowsOf(range: Range, hours?: string, days?: string[]): Range[] {
  const weekdays = readDays(days);
  if (!hours && !weekdays) return [range];
  const spans = spansOf(hours || '0-24');
  const first = new Date(range.from);
  const at = (day: number, minutes: number): Date =>
    new Date(first.getFullYear(), first.getMonth(), first.getDate() + day, 0, minutes);
  const windows: Range[] = [];
  for (let day = -1; +at(day, 0) < range.to; day++) {
    for (const [start, end] of (weekdays?.includes(at(day, 0).getDay()) ?? true) ? spans : []) {
      const [from, to] = [Math.max(+at(day, start), range.from), Math.min(+at(day, end), range.to)];
      const previous = windows.at(-1);
      if (previous && from <= previous.to) previous.to = Math.max(previous.to, to);
      else if (from < to) windows.push({ from, to });
    }
  }
  if (windows.length > 0) return windows;
  throw new Failure('invalid_argument', 'The range holds none of these hours and days.', 'Give an earlier from.');
}
