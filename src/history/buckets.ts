import { DateTime, Duration } from 'luxon';
import { Failure } from '../common/failure.js';
import type { Range } from '../common/range.js';
import { quote } from '../common/text.js';
import { HOUR_MS, parseSpan, type Span, type TimeUnit } from '../common/time.js';

export interface Bucket extends Range {
  /** The range covers only a part of the interval. */
  partial?: true;
}

export interface Grid {
  buckets: Bucket[];
  /** Absent where the whole range is one bucket. */
  interval?: string;
  /** The interval that was asked for, where it gave too many buckets. */
  widenedFrom?: string;
}

const WIDER = '1s 5s 15s 1m 5m 15m 30m 1h 2h 3h 6h 12h 1d 1w 1mo 3mo 1y 10y'.split(' ');
const SYMBOLS: Record<TimeUnit, string> = {
  millisecond: 'ms',
  second: 's',
  minute: 'm',
  hour: 'h',
  day: 'd',
  week: 'w',
  month: 'mo',
  year: 'y',
};

const lengthOf = ({ amount, unit }: Span): number => Math.round(Duration.fromObject({ [unit]: amount }).toMillis());
const isCalendar = ({ unit }: Span): boolean => ['day', 'week', 'month', 'year'].includes(unit);
const nameOf = ({ amount, unit }: Span): string => `${amount}${SYMBOLS[unit]}`;

function intervalOf(text: string): Span {
  const span = parseSpan(text);
  const isWhole = span && (!isCalendar(span) || Number.isInteger(span.amount));
  if (isWhole && lengthOf(span) >= 1 && lengthOf(span) <= lengthOf({ amount: 100, unit: 'year' })) return span;
  throw new Failure('invalid_argument', `${quote(text)} is not an interval.`, 'Write it like 15m, 1h, 1d, 1w or 1mo.');
}

/** The start of the bucket that holds `from`, and the way from one start to the next. */
function stepsOf(span: Span, from: DateTime): [DateTime, (start: DateTime) => DateTime] {
  const { amount, unit } = span;
  if (isCalendar(span)) return [from.startOf(unit), (start): DateTime => start.plus({ [unit]: amount }).startOf(unit)];
  const length = lengthOf(span);
  const hours = length / HOUR_MS;
  if (hours > 1 && Number.isInteger(hours) && 24 % hours === 0) {
    // These follow the wall clock, so that they still start at midnight after the clocks change.
    const startOf = (time: DateTime, ahead: number): DateTime =>
      time.startOf('day').set({ hour: time.hour - (time.hour % hours) + ahead });
    return [startOf(from, 0), (start): DateTime => startOf(start, hours)];
  }
  const sinceMidnight = from.toMillis() - from.startOf('day').toMillis();
  return [from.minus(sinceMidnight % length), (start): DateTime => start.plus(length)];
}

function bucketsOf(range: Range, span: Span, most: number): Bucket[] | undefined {
  if ((range.to - range.from) / lengthOf(span) > most * 1.1 + 1) return undefined;
  const [first, next] = stepsOf(span, DateTime.fromMillis(range.from));
  const buckets: Bucket[] = [];
  for (let start = first; start.toMillis() < range.to;) {
    const end = next(start);
    const [from, to] = [Math.max(range.from, start.toMillis()), Math.min(range.to, end.toMillis())];
    buckets.push({ from, to, ...(to - from < end.toMillis() - start.toMillis() && { partial: true }) });
    start = end;
  }
  return buckets.length <= most ? buckets : undefined;
}

/** Covers the whole range with at most `most` buckets of the local calendar, wider ones than asked if need be. */
export function gridOf(range: Range, interval: string | undefined, most: number): Grid {
  if (!interval?.trim()) return { buckets: [range] };
  const asked = intervalOf(interval);
  const widenedFrom = nameOf(asked);
  for (const span of [asked, ...WIDER.map(intervalOf).filter((wider) => lengthOf(wider) > lengthOf(asked))]) {
    const buckets = bucketsOf(range, span, most);
    if (buckets) return { buckets, interval: nameOf(span), ...(span !== asked && { widenedFrom }) };
  }
  return { buckets: [range], widenedFrom };
}
