import { DateTime } from 'luxon';
import { attempt, Failure } from '../common/failure.js';
import { LIMITS } from '../common/limits.js';
import { monthNamed } from '../common/spoken-periods.js';
import { quote } from '../common/text.js';
import { HOUR_MS, parseDuration, parseTime } from '../common/time.js';
import type { SunEvent } from '../rule-engine/program.js';

const SUN_WORDS = new Map<string, SunEvent>([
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

/** Seconds since midnight, or the sun. */
export function readTimeOfDay(typed: string): number | SunEvent {
  const text = typed.trim();
  const sun = SUN_WORDS.get(text.toLowerCase());
  if (sun) return sun;
  const isClock = /^\d\d?(?:[:.]\d\d(?::\d\d)?)? ?(?:am|pm|uhr)?$/i.test(text);
  const time = isClock && attempt(() => parseTime(text.replace('.', ':'), PLAIN_DAY));
  if (time && !(time instanceof Failure)) return (time.at - PLAIN_DAY.toMillis()) / 1000;
  throw wrong(
    `${quote(typed)} is not a time of day.`,
    'Write it like 06:30, 6pm, sunrise or sunset. In a rule, weekdays go in days, and a span from the sun in offset.',
  );
}

export function readDuration(typed: string, longestMs: number = LIMITS.ruleWaitMs): number {
  const ms = parseDuration(typed);
  if (ms === undefined)
    throw wrong(`${quote(typed)} is not a duration.`, 'Write one number with its unit: 30s, 5min or 1.5h.');
  if (ms <= longestMs) return ms;
  throw new Failure('too_large', `${quote(typed)} is longer than ${longestMs / HOUR_MS} hours.`, 'Shorten it.');
}

export function readOffset(typed: string): number {
  const [, sign, span = ''] = /^([+\u2212-]?) ?(.*)$/s.exec(typed.trim()) ?? [];
  return readDuration(span, LIMITS.ruleSunOffsetMs) * (sign && sign !== '+' ? -1 : 1);
}

/** In seconds. The rhythm keeps to the clock, so only a divisor of a day gives an even one. */
export function readInterval(typed: string): number {
  const seconds = readDuration(/\d/.test(typed) ? typed : `1 ${typed.trim()}`) / 1000;
  if (Number.isInteger(seconds) && seconds < 86_400 && (seconds <= 3600 ? 3600 : 86_400) % seconds === 0)
    return seconds;
  throw wrong(
    `${quote(typed)} does not divide an hour or a day evenly.`,
    'Use an interval such as 30s, 15min or 2h, or at for once a day.',
  );
}

/** -1 is the last. */
export function readMonthDays(typed: string | undefined): number[] | undefined {
  return typed?.split(/[,;]| and | und /).map((text) => {
    const day = /^(?:-1|last|letzte[nr]?|ultimo)\b/i.test(text.trim())
      ? -1
      : Number(/^(\d\d?)(?:\.|st|nd|rd|th)?$/i.exec(text.trim())?.[1]);
    if (day === -1 || (day >= 1 && day <= 31)) return day;
    throw wrong(`${quote(text.trim())} is not a day of the month.`, 'Write it like 1, "1, 15" or "last".');
  });
}

/** As MMDD for a day of every year, or as YYYYMMDD. A month alone stands for its first day, or with `isEnd` its last. */
export function readDate(typed: string, isEnd: boolean): number {
  const text = typed.trim().replace(/^--/, '');
  const [, before, word = '', after, year = ''] =
    /^(?:(\d\d?)(?:\.|st|nd|rd|th)? ?(?:of )?)?(\p{L}+)\.?(?: (\d\d?)(?:st|nd|rd|th)?)?(?:,? (\d{4}))?$/iu.exec(text) ??
    [];
  const month = monthNamed(word);
  // In a leap year, so that 29 February is a day.
  const lastDay = DateTime.utc(Number(year || 2000), month || 1).daysInMonth;
  const spelled = month ? `${before ?? after ?? (isEnd ? lastDay : 1)}.${month}.${year}` : text;
  const [, first, separator, second] = /^(\d\d?)([./-]) ?(\d\d?)\.?$/.exec(spelled) ?? [];
  const dated = !separator
    ? spelled
    : separator === '-'
      ? `2000-${first}-${second}`
      : [first, second, 2000].join(separator);
  const time = /^\d/.test(dated) ? attempt(() => parseTime(dated)) : undefined;
  if (time instanceof Failure && time.code === 'ambiguous')
    throw new Failure(
      'ambiguous',
      `${quote(typed)} has two readings: day first, and month first.`,
      'Write it like 1 December.',
    );
  if (!time || time instanceof Failure || time.end === undefined)
    throw wrong(
      `${quote(typed)} is not a date.`,
      'Write it like 1 December, 24.12. or 2027-01-06. Times of day go in after and before.',
    );
  return Number(
    DateTime.fromMillis(isEnd ? time.end - 1 : time.at).toFormat(separator ? 'MMdd' : 'yyyyMMdd', { locale: 'en' }),
  );
}
