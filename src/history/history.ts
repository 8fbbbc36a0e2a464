import { Injectable } from '@nestjs/common';
import { DateTime } from 'luxon';
import type { Caller } from '../access/caller.js';
import { Catalog } from '../catalog/catalog.js';
import { type Entry, nameOf } from '../catalog/entry.js';
import { asFailure, Failure, type FailureFields } from '../common/failure.js';
import { PAGE_CHARACTERS } from '../common/paging.js';
import { abbreviate } from '../common/text.js';
import { localTime } from '../common/time.js';
import { type Aggregation, type Method, type Point, unitOf } from './aggregations.js';
import { gridOf } from './buckets.js';
import { HistorySources } from './history-sources.js';
import { HistorySubjects, type Measure } from './history-subjects.js';
import { type Range, rangeOf } from './range.js';
import { Allowance, SampleReader } from './sample-reader.js';
import { bucketsFitting, type Plan, SeriesBuilder, type SeriesBody } from './series-builder.js';
import type { Summary } from './summary.js';

// Set aside in each series for its names, summary and notes.
const HEAD_CHARACTERS = 1800;

export interface HistoryRequest {
  id?: string;
  ids?: string[];
  measure?: Measure;
  from?: string;
  to?: string;
  agg: Aggregation;
  interval?: string;
  percentile?: number;
  quantile?: number;
  limit: number;
}

/** A symbol, so that what only a chart needs stays out of the result's text. */
export const DRAWING = Symbol('drawing');

export interface Drawing {
  labels?: Record<string, string>;
  /** For raw values, which leave out the nulls. */
  gaps?: Range[];
}

/** One entry for each series, in their order. */
export type ChartMeta = { 'iobroker/chart': Drawing[] };

export interface Series extends Omit<SeriesBody, 'notes' | 'gaps'> {
  [DRAWING]: Drawing;
  id: string;
  name: string;
  type?: string;
  /** Of `values`. */
  unit?: string;
  /** Of the summary's first, last, min, max and avg, where it is another. */
  stateUnit?: string;
  agg: Aggregation;
  percentile?: number;
  interval?: string;
  instance: string;
  /** The target through which an alias was read. */
  via?: string;
  note?: string;
}

type FailedSeries = { id: string } & FailureFields;

export type HistoryResult = { from: string; to: string; timeZone: string } & (
  Series | { series: (Series | FailedSeries)[] }
);

function shareOf({ agg, percentile, quantile }: HistoryRequest): number {
  const fromPercentile = percentile === undefined ? undefined : percentile / 100;
  return (agg === 'quantile' ? (quantile ?? fromPercentile) : (fromPercentile ?? quantile)) ?? 0.5;
}

function planOf({ from, to, agg, interval, limit }: HistoryRequest, seriesCount: number): Plan {
  const range = rangeOf(from, to);
  const characters = PAGE_CHARACTERS / seriesCount - HEAD_CHARACTERS;
  const grid = gridOf(range, agg === 'raw' ? undefined : interval, bucketsFitting(agg, limit, characters));
  // No value is shorter than 28 characters, so a higher limit would only cost memory.
  return { range, grid, limit: Math.min(limit, Math.floor(characters / 28)), characters };
}

/** Only those of the values that occur, since an object may hold thousands. */
function labelsIn({ labels }: Entry, values: Point[], { first }: Summary): Drawing['labels'] {
  if (!labels) return undefined;
  const occurring = new Set([first, ...values].map((point) => String(point?.val)));
  const used = Object.entries(labels).filter(([value]) => occurring.has(value));
  return Object.fromEntries(used.map(([value, label]) => [value, abbreviate(label, 60)]));
}

@Injectable()
export class History {
  constructor(
    private readonly catalog: Catalog,
    private readonly subjects: HistorySubjects,
    private readonly sources: HistorySources,
    private readonly reader: SampleReader,
  ) {}

  /** Among several ids, one that fails does not hide the others, but a call in which all fail is a failure. */
  async query(caller: Caller, request: HistoryRequest, signal: AbortSignal): Promise<HistoryResult> {
    const ids = [...new Set([...(request.id ? [request.id] : []), ...(request.ids ?? [])])];
    if (!ids[0]) throw new Failure('invalid_argument', 'id is missing.', 'Give a state as id, or several as ids.');
    const plan = planOf(request, ids.length);
    const allowance = new Allowance(signal);
    const { from, to } = plan.range;
    const frame = { from: localTime(from), to: localTime(to), timeZone: DateTime.now().zoneName };
    if (!request.ids?.length) return { ...frame, ...(await this.series(caller, ids[0], request, plan, allowance)) };

    const series: (Series | FailedSeries)[] = [];
    const failures: Failure[] = [];
    for (const id of ids) {
      const result = await this.series(caller, id, request, plan, allowance).catch(asFailure);
      // The next state would wait just as long.
      if (result instanceof Failure && result.code === 'timeout') throw result;
      if (result instanceof Failure) failures.push(result);
      series.push(result instanceof Failure ? { id: abbreviate(id, 300), ...result.fields() } : result);
    }
    if (failures[0] && failures.length === ids.length) throw failures[0].with({ data: { series } });
    return { ...frame, series };
  }

  private async series(
    caller: Caller,
    id: string,
    request: HistoryRequest,
    plan: Plan,
    allowance: Allowance,
  ): Promise<Series> {
    const entry = await this.subjects.resolve(caller, id, request.agg, request.measure);
    const source = await this.sources.find(caller, entry);
    const { agg } = request;
    const method: Method = { agg, share: shareOf(request), unit: entry.unit && abbreviate(entry.unit, 30) };
    const builder = new SeriesBuilder(plan, method);
    for await (const samples of this.reader.read(source, plan.range, allowance)) {
      for (const sample of samples)
        builder.add(sample.val === null ? sample : { val: source.reveal(sample.val), ts: sample.ts });
    }
    const { notes, values, gaps, ...figures } = builder.finish(entry.id, source.isLogging);
    if (!source.isLogging && figures.summary.count === 0) throw this.sources.notLogged(caller, entry);
    if (agg === 'raw' && request.interval) notes.push('interval has no effect on agg raw.');
    return {
      id: entry.id,
      name: abbreviate(nameOf(entry, this.catalog.language), 100),
      type: entry.valueType,
      unit: unitOf(method),
      stateUnit: unitOf(method) === method.unit ? undefined : method.unit,
      agg,
      percentile: agg === 'percentile' || agg === 'quantile' ? Number((method.share * 100).toFixed(6)) : undefined,
      interval: plan.grid.interval,
      instance: source.instance,
      via: source.logged === entry ? undefined : source.logged.id,
      ...figures,
      note: notes.join(' ') || undefined,
      values,
      [DRAWING]: { labels: labelsIn(entry, values, figures.summary), gaps: agg === 'raw' ? gaps : undefined },
    };
  }
}
