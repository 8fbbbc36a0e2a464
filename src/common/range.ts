import { DateTime, type DurationLike } from 'luxon';
import { attempt, Failure } from './failure.js';
import { fold, quote } from './text.js';
import { DAY_MS, localTime, parseSpan, parseTime } from './time.js';

const DEFAULT_LENGTH_MS = DAY_MS;
const PREVIOUS = /^(?:the )?(?:previous|prev|before|prior|vorher|davor|vorperiode|true)(?: period)?$|^period before$/;
/** "year", "a year earlier", "previous month" or "Vorwoche". */
const UNIT_EARLIER =
  /^(?:(?:a|one|the) )?(?:previous |vor|last (?=year)|letztes (?=jahr))?([a-z]+)(?: earlier| before| ago)?$/;

/** `from` belongs to it, `to` does not. */
export interface Range {
  from: number;
  to: number;
}

export interface RangeRequest {
  from?: string;
  to?: string;
}

/** The end is undefined where it runs until now. */
function wholeRangeOf(fromText: string, toText: string, now: DateTime): { from: number; end?: number } {
  const [first, last] = [fromText, toText].map((text) => (text.trim() ? parseTime(text, now) : undefined));
  const namedEnd = /^\s*\d/.test(fromText) ? undefined : first?.end;
  const end = last?.end ?? last?.at ?? namedEnd;
  const to = Math.min(end ?? Infinity, now.toMillis());
  return { from: first?.at ?? (last?.end === undefined ? to - DEFAULT_LENGTH_MS : last.at), end };
}

/** "yesterday" alone is that day, while a written date alone means since then. The range never passes the present. */
export function rangeOf(fromText: string = '', toText: string = '', now: DateTime = DateTime.now()): Range {
  const { from, end = Infinity } = wholeRangeOf(fromText, toText, now);
  const to = Math.min(end, now.toMillis());
  if (from < to) return { from, to };
  const reason = from > now.toMillis() ? 'lies in the future' : `is not before its end, ${localTime(to)}`;
  throw new Failure(
    'invalid_argument',
    `The start of the range, ${localTime(from)}, ${reason}.`,
    `It is now ${localTime(now.toMillis())}. Give an earlier from, such as "yesterday 22:00" or "-24h".`,
  );
}

/** Months by the calendar, a weekend by a week, and anything else by whole days, so that the hours of the day stay the same. */
function lengthOf(from: number, to: number): DurationLike {
  const [start, end] = [DateTime.fromMillis(from), DateTime.fromMillis(to)];
  const { months } = end.diff(start, 'months');
  if (start.weekday === 6 && +end === +start.startOf('day').plus({ days: 2 })) return { weeks: 1 };
  const isMonths = Number.isInteger(months) && +start === +start.startOf('month');
  return isMonths ? { months } : { days: Math.ceil(end.diff(start, 'days').days - 0.001) || 1 };
}

/** A period that is still running is compared with the same part of the earlier one. */
export function comparedRangeOf(request: RangeRequest, compare: string, now: DateTime = DateTime.now()): Range {
  const range = rangeOf(request.from, request.to, now);
  const { end = range.to } = wholeRangeOf(request.from ?? '', request.to ?? '', now);
  const word = fold(compare);
  const unit = parseSpan(UNIT_EARLIER.exec(word)?.[1] ?? '')?.unit;
  const shift = PREVIOUS.test(word) ? lengthOf(range.from, end) : unit && { [unit]: 1 };
  const earlier = (ms: number): number => DateTime.fromMillis(ms).minus(shift!).toMillis();
  if (shift) return { from: earlier(range.from), to: Math.max(earlier(range.from) + 1, earlier(range.to)) };
  const other = attempt(() => parseTime(compare, now));
  if (other instanceof Failure) {
    if (other.code === 'ambiguous') throw other;
    const hint = 'Write previous, year, or the start of the other period, such as 2026-06 or last week.';
    throw new Failure('invalid_argument', `${quote(compare)} is no period to compare with.`, hint);
  }
  // A date is the start of as long a time, and a week, a month or a word is that period.
  const isStart =
    other.end === undefined || end > range.to || (/^\s*\d/.test(compare) && other.end - other.at < 2 * DAY_MS);
  return rangeOf(
    compare,
    String(
      Math.max(
        0,
        isStart
          ? Math.min(other.at + range.to - range.from, end > range.to ? (other.end ?? Infinity) : Infinity)
          : other.end!,
      ),
    ),
    now,
  );
}

export function stated({ from, to }: Range): { from: string; to: string } {
  return { from: localTime(from), to: localTime(to) };
}
