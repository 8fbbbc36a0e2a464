import { HOUR_MS } from '../common/time.js';
import type { Bucket } from './buckets.js';
import type { Condition } from './conditions.js';
import { kilowattsPer } from './energy-units.js';
import type { Dial } from './meter.js';
import type { Extreme, RunningStatistics } from './running-statistics.js';
import { rounded, type Sample } from './sample.js';

export const AGGREGATIONS = [
  'raw',
  'min',
  'max',
  'avg',
  'sum',
  'count',
  'minmax',
  'percentile',
  'quantile',
  'integral',
  'consumption',
  'on_time',
] as const;

export type Aggregation = (typeof AGGREGATIONS)[number];

export interface Point extends Sample {
  /** The start of the bucket, where `ts` is the real time of an extreme. */
  start?: number;
  partial?: true;
  time?: string;
}

export interface Method extends Dial {
  agg: Aggregation;
  /** From 0 to 1, for `percentile` and `quantile`. */
  share: number;
  /** Without one, any value but 0 is on. */
  condition?: Condition;
}

export function unitOf({ agg, unit }: Method): string | undefined {
  if (agg === 'count') return undefined;
  if (agg === 'on_time') return 'h';
  if (agg === 'integral') return kilowattsPer(unit) ? `${unit}h` : unit ? `${unit}·h` : 'h';
  return agg === 'consumption' && kilowattsPer(unit) ? 'kWh' : unit;
}

function exactFigure(statistics: RunningStatistics, { agg, share, unit, condition }: Method): number | undefined {
  const kilowatts = kilowattsPer(unit);
  if (agg === 'count') return statistics.count;
  if (agg === 'consumption' && !kilowatts) return statistics.used ?? (statistics.min && 0);
  if (agg === 'on_time')
    return statistics.min || (condition && statistics.knownMs > 0) ? statistics.onMs / HOUR_MS : undefined;
  if (!statistics.min) return undefined;
  if (agg === 'sum') return statistics.sum;

  if (agg === 'integral') return statistics.area / HOUR_MS;
  if (agg === 'consumption' && kilowatts) return (statistics.area * kilowatts) / HOUR_MS;
  return agg === 'avg' ? statistics.mean : statistics.quantile(share);
}

/** Null where nothing is known. */
export function figureOf(statistics: RunningStatistics, method: Method): number | null {
  const figure = exactFigure(statistics, method);
  return figure === undefined ? null : rounded(figure);
}

export function keepsRealTimes(agg: Aggregation): boolean {
  return agg === 'min' || agg === 'max' || agg === 'minmax';
}

function extremesOf(min: Extreme, max: Extreme, agg: Aggregation): Extreme[] {
  if (agg === 'minmax' && min.val !== max.val) return min.ts <= max.ts ? [min, max] : [max, min];
  return [agg === 'min' ? min : max];
}

export function pointsOf(statistics: RunningStatistics, { from, partial }: Bucket, method: Method): Point[] {
  if (!keepsRealTimes(method.agg)) return [{ val: figureOf(statistics, method), ts: from, partial }];
  const extremes =
    statistics.min && statistics.max
      ? extremesOf(statistics.min, statistics.max, method.agg)
      : [{ val: null, ts: from }];
  return extremes.map((extreme) => ({ ...extreme, start: from, partial }));
}
