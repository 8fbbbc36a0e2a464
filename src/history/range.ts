import { DateTime } from 'luxon';
import { Failure } from '../common/failure.js';
import { DAY_MS, localTime, parseTime } from '../common/time.js';

const DEFAULT_LENGTH_MS = DAY_MS;

/** `from` belongs to it, `to` does not. */
export interface Range {
  from: number;
  to: number;
}

/** "yesterday" alone is that day, while a written date alone means since then. The range never passes the present. */
export function rangeOf(fromText: string = '', toText: string = '', now: DateTime = DateTime.now()): Range {
  const [first, last] = [fromText, toText].map((text) => (text.trim() ? parseTime(text, now) : undefined));
  const namedEnd = /\d/.test(fromText) ? undefined : first?.end;
  const to = Math.min(last?.end ?? last?.at ?? namedEnd ?? Infinity, now.toMillis());
  const from = first?.at ?? (last?.end === undefined ? to - DEFAULT_LENGTH_MS : last.at);
  if (from < to) return { from, to };
  const reason = from > now.toMillis() ? 'lies in the future' : `is not before its end, ${localTime(to)}`;
  throw new Failure(
    'invalid_argument',
    `The start of the range, ${localTime(from)}, ${reason}.`,
    `It is now ${localTime(now.toMillis())}. Give an earlier from, such as "yesterday 22:00" or "-24h".`,
  );
}
