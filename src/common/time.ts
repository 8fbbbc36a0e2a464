import { DateTime, Duration } from 'luxon';
import { Failure } from './failure.js';
import { type Direction, spokenDayOf, spokenPeriodOf } from './spoken-periods.js';
import { fold, quote } from './text.js';

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

export interface ParsedTime {
  at: number;
  /** Where the text names a whole period, such as a night, a day or a year: the first moment after it. */
  end?: number;
}

export type TimeUnit = 'millisecond' | 'second' | 'minute' | 'hour' | 'day' | 'week' | 'month' | 'year';

export interface Span {
  amount: number;
  unit: TimeUnit;
}

interface Period {
  start: DateTime;
  unit: TimeUnit;
}

const UNITS: [RegExp, TimeUnit][] = [
  [/^(?:ms|milliseconds?|millisekunden?)$/, 'millisecond'],
  [/^(?:s|secs?|seconds?|sek|sekunden?)$/, 'second'],
  [/^(?:m|mins?|minute[sn]?)$/, 'minute'],
  [/^(?:h|hrs?|hours?|hourly|std|stunden?|stundlich)$/, 'hour'],
  [/^(?:d|days?|daily|tag(?:en?)?|taglich)$/, 'day'],
  [/^(?:w|weeks?|weekly|wochen?|wochentlich)$/, 'week'],
  [/^(?:mo|months?|monthly|monat(?:en?)?|monatlich)$/, 'month'],
  [/^(?:y|years?|yearly|jahr(?:en?)?|jahrlich)$/, 'year'],
];

const PERIOD = /^(?:(this|diese[mnrs]?)|(last|letzte[mnrs]?|vorige[mnrs]?)|next|nachste[mnrs]?) ([a-z]+)$/;
const RELATIVE = /^(?:(?:now ?)?([+-]) ?|(in) |(?:vor|last|past|letzten?) )(.+)$|^(.+) ago$/i;
const CLOCK = /^(?:(.+?)(?:,? (?:at |um )?|t(?=\d\d:)))?(\d{1,2})(?::(\d\d)(?::(\d\d)(?:[.,](\d+))?)?)? ?(am|pm|uhr)?$/;
const WITH_OFFSET = /^(\d{4}-\d\d-\d\d)[t ](\d\d:[\d:.,]+) ?(z|utc|[+-]\d\d(?::?\d\d)?)$/;
const SPELLINGS = 'Write it like 2026-12-24T18:30, 24.12.2026, 18:30, last night, yesterday, last week, -24h or +10m.';

/** ISO 8601 in the installation's zone, with its offset, to the second. */
export function localTime(ms: number): string {
  return DateTime.fromMillis(ms).toFormat("yyyy-MM-dd'T'HH:mm:ssZZ", { locale: 'en' });
}

/** Reads "15m", "1,5 h", "2 Tage" or "month". Undefined for any other text. */
export function parseSpan(text: string): Span | undefined {
  const [, digits = '1', word = ''] = /^(\d{1,9}(?:[.,]\d{1,2})?)? ?(\p{L}+)$/u.exec(text.trim()) ?? [];
  if (word === 'M') {
    const hint = `Write ${digits}min or ${digits}mo.`;
    throw new Failure('ambiguous', `${quote(text)} has two readings: minutes and months.`, hint);
  }
  const unit = UNITS.find(([spelling]) => spelling.test(fold(word)))?.[1];
  return unit && { amount: Number(digits.replace(',', '.')), unit };
}

/** Milliseconds of a span with a number, such as "90s", "1,5 h" or "1h 30min". */
export function parseDuration(text: string): number | undefined {
  const spans = text.split(/(?<=\p{L}) ?(?=\d)/u, 5).map((part) => (/\d/.test(part) ? parseSpan(part) : undefined));
  if (spans.length > 4 || !spans.every((span) => span !== undefined)) return undefined;
  return Math.round(
    spans.reduce((sum, { unit, amount }) => sum + Duration.fromObject({ [unit]: amount }).toMillis(), 0),
  );
}

function slashed(text: string, first: number, second: number, year: number, now: DateTime): DateTime {
  const dayFirst = DateTime.fromObject({ year, month: second, day: first }, { zone: now.zone });
  const monthFirst = DateTime.fromObject({ year, month: first, day: second }, { zone: now.zone });
  if (!dayFirst.isValid || !monthFirst.isValid || first === second) return dayFirst.isValid ? dayFirst : monthFirst;
  const [one, other] = [dayFirst, monthFirst].map((date) => date.toFormat('d MMMM yyyy', { locale: 'en' }));
  const hint = `Write ${dayFirst.toISODate()} or ${monthFirst.toISODate()}.`;
  throw new Failure('ambiguous', `${quote(text)} has two readings: ${one} and ${other}.`, hint);
}

function dayOf(text: string, now: DateTime, direction: Direction): DateTime | undefined {
  const spoken = spokenDayOf(fold(text), now, direction);
  if (spoken) return spoken;
  const date = (year: number, month?: string, day?: string): DateTime =>
    DateTime.fromObject({ year, month: Number(month), day: Number(day) }, { zone: now.zone });
  const iso = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$/.exec(text);
  if (iso) return date(Number(iso[1]), iso[2], iso[3]);
  const [, first, separator, second, digits] = /^(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4}|\d\d)?$/.exec(text) ?? [];
  if (!separator) return undefined;
  const year = digits ? Number(digits.padStart(4, '20')) : now.year;
  const isNextYear = !digits && direction === 'ahead' && date(year, second, first) < now.startOf('day');
  if (separator === '.') return date(year + Number(isNextYear), second, first);
  return digits?.length === 4 ? slashed(text, Number(first), Number(second), year, now) : undefined;
}

function periodOf(text: string, now: DateTime, direction: Direction): Period | undefined {
  const day = dayOf(text, now, direction);
  if (day) return { start: day, unit: 'day' };
  const iso = /^(?:19|2\d)\d\d(?:-(w?)\d\d)?$/.exec(text);
  if (iso) {
    const unit = iso[1] === undefined ? 'year' : iso[1] ? 'week' : 'month';
    return { start: DateTime.fromISO(text.toUpperCase(), { zone: now.zone }), unit };
  }
  const [, current, last, word = ''] = PERIOD.exec(fold(text)) ?? [];
  const unit = parseSpan(word)?.unit;
  if (unit !== 'week' && unit !== 'month' && unit !== 'year') return undefined;
  return { start: now.plus({ [unit]: current ? 0 : last ? -1 : 1 }).startOf(unit), unit };
}

function clockTimeOf(text: string, now: DateTime, direction: Direction): DateTime | undefined {
  const [, date = 'today', hours, minutes, seconds = '0', fraction = '', suffix] = CLOCK.exec(text) ?? [];
  const day = (minutes ?? suffix) ? dayOf(date, now, direction) : undefined;
  const isTwelveHour = suffix === 'am' || suffix === 'pm';
  if (!day?.isValid || (isTwelveHour && Number(hours) > 12)) return undefined;
  const hour = isTwelveHour ? (Number(hours) % 12) + (suffix === 'pm' ? 12 : 0) : Number(hours);
  const millisecond = Number(fraction.padEnd(3, '0').slice(0, 3));
  const clock = { hour, minute: Number(minutes ?? 0), second: Number(seconds), millisecond };
  const time = DateTime.fromObject({ ...day.toObject(), ...clock }, { zone: now.zone });
  if (!time.isValid) return undefined;
  if (time.hour !== hour % 24) {
    throw new Failure('invalid_argument', `${quote(text)} does not exist: the clocks skip it.`, 'Name another time.');
  }
  const readings = time.getPossibleOffsets().map((reading) => reading.toISO({ suppressMilliseconds: true }));
  if (readings.length === 1) return time;
  const message = `${quote(text)} has two readings, because the clocks go back that night.`;
  throw new Failure('ambiguous', message, `Write ${readings.join(' or ')}.`);
}

function momentOf(typed: string, now: DateTime, direction: Direction): DateTime | undefined {
  const text = typed.toLowerCase();
  if (text === 'now' || text === 'jetzt') return now;
  if (/^(?:0|\d{12,13})$/.test(text)) return DateTime.fromMillis(Number(text));
  if (/^\d{10}$/.test(text)) return DateTime.fromSeconds(Number(text));
  const [, date, clock, offset] = WITH_OFFSET.exec(text) ?? [];
  if (offset) return DateTime.fromISO(`${date}T${clock}${offset.replace(/z|utc/, 'Z')}`);
  const [, sign, ahead, after, before] = RELATIVE.exec(typed) ?? [];
  const span = parseSpan(after ?? before ?? '');
  if (!span) return clockTimeOf(text, now, direction);
  return now.plus(Duration.fromObject({ [span.unit]: sign === '+' || ahead ? span.amount : -span.amount }));
}

/** Reads a time as people type it, in the installation's zone unless it carries an offset. Weeks start on Monday. */
export function parseTime(text: string, now: DateTime = DateTime.now(), direction: Direction = 'back'): ParsedTime {
  const typed = text.trim().replace(/\s+/g, ' ').replace('\u2212', '-').normalize();
  const period = periodOf(typed.toLowerCase(), now, direction);
  const exact = period?.start ?? momentOf(typed, now, direction);
  const [time, end = period?.start.plus({ [period.unit]: 1 })] = exact
    ? [exact]
    : (spokenPeriodOf(fold(typed), now, direction) ?? []);
  if (!time?.isValid || time.year < 1900 || time.year > 2999) {
    throw new Failure('invalid_argument', `${quote(text)} is not a valid date or time.`, SPELLINGS);
  }
  return { at: Math.round(time.toMillis()), ...(end && { end: end.toMillis() }) };
}
