import { DateTime } from 'luxon';
import { isRecord, jsonOrUndefined, type JsonRecord } from '../common/json.js';

const [EARLIEST, LATEST] = [Date.UTC(2000), Date.UTC(2200)];

/** Adapters store milliseconds, ISO text or what `Date` prints. A date in a country's spelling has two readings. */
export function momentOf(stored: unknown): number | undefined {
  const isPrinted = typeof stored === 'string' && stored.includes(' GMT');
  const ms = typeof stored === 'string' ? (isPrinted ? Date.parse(stored) : +DateTime.fromISO(stored)) : stored;
  return typeof ms === 'number' && ms > EARLIEST && ms < LATEST ? ms : undefined;
}

/** With the weekday, which models work out badly. */
export function dayOf(ms: number): { date: string; weekday: string } {
  const day = DateTime.fromMillis(ms, { locale: 'en' });
  return { date: day.toISODate()!, weekday: day.weekdayLong! };
}

export function parsed(stored: unknown): unknown {
  return typeof stored === 'string' ? jsonOrUndefined(stored) : stored;
}

/** Undefined where a state that should hold a list does not. */
export function rowsIn(stored: unknown): JsonRecord[] | undefined {
  const rows = parsed(stored);
  return Array.isArray(rows) ? rows.filter(isRecord) : undefined;
}
