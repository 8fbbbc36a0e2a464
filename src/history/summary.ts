import type { Range } from '../common/range.js';
import { localTime } from '../common/time.js';
import { type Aggregation, figureOf, type Method, type Point } from './aggregations.js';
import { kilowattsPer } from './energy-units.js';
import type { EpisodesView } from './episodes.js';
import { rounded, type Sample } from './sample.js';
import type { Timeline } from './timeline.js';

/** Exact figures for the whole range, however the values were thinned or bucketed. */
export interface Summary {
  count: number;
  /** The share of the range in which a value is known. */
  coverage: number;
  first?: Point;
  last?: Point;
  min?: Point;
  max?: Point;
  avg?: number;
  sum?: number | null;
  integral?: number | null;
  consumption?: number | null;
  resets?: number;
  outliers?: number;
  onHours?: number | null;
  switchedOn?: number;
  episodes?: EpisodesView;
}

export function withTime<T extends Sample>(sample: T): T & { time: string } {
  return { ...sample, time: localTime(sample.ts) };
}

export function summaryOf(timeline: Timeline, range: Range, windows: Range[], method: Method): Summary {
  const { whole, first, last, meter, switchedOn } = timeline;
  const { count, min, max, mean, knownMs } = whole;
  const figure = (agg: Aggregation): number | null => figureOf(whole, { ...method, agg });
  const { agg, unit, condition } = method;
  const askedMs = windows.reduce((sum, { from, to }) => sum + to - from, 0);
  return {
    count,
    coverage: Number((knownMs / askedMs).toFixed(3)),
    first: first && withTime(first),
    last: last && withTime(last),
    min: min && withTime(min),
    max: max && withTime(max),
    avg: mean && rounded(mean),
    ...((agg === 'sum' || agg === 'integral') && { [agg]: figure(agg) }),
    ...(agg === 'consumption' && { consumption: figure(agg), resets: kilowattsPer(unit) ? undefined : meter.resets }),
    ...((agg === 'on_time' || condition !== undefined || typeof last?.val === 'boolean') && {
      onHours: figure('on_time'),
      switchedOn,
      episodes: timeline.episodes.view(condition?.words ?? 'on', range),
    }),
  };
}
