import { Failure, type FailureFields } from '../common/failure.js';
import { rounded } from './sample.js';
import type { Series } from './series-reader.js';

export interface Change {
  /** The figure of the summary that was compared. */
  of: string;
  difference: number;
  percent?: number;
}

export type Compared =
  (Pick<Series, 'summary' | 'note'> & { values?: Series['values']; change?: Change }) | FailureFields;

/** The one figure that stands for a whole range. */
export function headlineOf({ agg, summary, values, interval }: Series): [name: string, value: number | undefined] {
  const pick = (): [string, unknown] => {
    if (agg === 'min' || agg === 'max') return [agg, summary[agg]?.val];
    if (agg === 'sum' || agg === 'count' || agg === 'integral' || agg === 'consumption') return [agg, summary[agg]];
    if ((agg === 'percentile' || agg === 'quantile') && !interval) return ['percentile', values[0]?.val];
    return agg !== 'avg' && summary.onHours !== undefined ? ['onHours', summary.onHours] : ['avg', summary.avg];
  };
  const [name, value] = pick();
  return [name, typeof value === 'number' && summary.last ? value : undefined];
}

export function percentChange(now: number, before: number): number | undefined {
  return before > 0 ? Math.round(((now - before) / before) * 1000) / 10 : undefined;
}

export function comparison(series: Series, other: Series | Failure): Compared {
  if (other instanceof Failure) return other.fields();
  const [[of, now], [, before]] = [headlineOf(series), headlineOf(other)];
  const isKnown = now !== undefined && before !== undefined;
  // Of a temperature there is no percentage.
  const percent = isKnown && !series.unit?.startsWith('°') ? percentChange(now, before) : undefined;
  return {
    change: isKnown ? { of, difference: rounded(Number((now - before).toFixed(8))), percent } : undefined,
    summary: other.summary,
    note: other.note,
    values: other.agg === 'raw' ? undefined : other.values,
  };
}
