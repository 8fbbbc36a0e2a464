import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { Catalog } from '../catalog/catalog.js';
import { type Entry, nameOf } from '../catalog/entry.js';
import { abbreviate } from '../common/text.js';
import { type Aggregation, type Method, type Point, unitOf } from './aggregations.js';
import { conditionOf } from './conditions.js';
import { HistorySources } from './history-sources.js';
import type { Question, Subject } from './history-subjects.js';
import { type Allowance, SampleReader } from './sample-reader.js';
import { type Knowledge, type Plan, SeriesBuilder, type SeriesBody } from './series-builder.js';
import type { Meaning, Place } from './series-names.js';

/** A symbol, so that what only a chart needs stays out of the result's text. */
export const DRAWING = Symbol('drawing');

export interface Drawing extends Knowledge, Meaning {
  labels?: Record<string, string>;
}

export interface SeriesRequest extends Question {
  interval?: string;
  percentile?: number;
  quantile?: number;
}

export interface Series extends Place, Omit<SeriesBody, 'notes' | 'knowledge'> {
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

function shareOf({ agg, percentile, quantile }: SeriesRequest): number {
  const fromPercentile = percentile === undefined ? undefined : percentile / 100;
  return (agg === 'quantile' ? (quantile ?? fromPercentile) : (fromPercentile ?? quantile)) ?? 0.5;
}

/** Only those of the values that occur, since an object may hold thousands. */
function labelsIn({ labels }: Entry, points: (Point | undefined)[]): Drawing['labels'] {
  if (!labels) return undefined;
  const occurring = new Set(points.map((point) => String(point?.val)));
  const used = Object.entries(labels).filter(([value]) => occurring.has(value));
  return Object.fromEntries(used.map(([value, label]) => [value, abbreviate(label, 60)]));
}

/** One state's values and summary for one range. */
@Injectable()
export class SeriesReader {
  constructor(
    private readonly catalog: Catalog,
    private readonly sources: HistorySources,
    private readonly reader: SampleReader,
  ) {}

  async read(
    caller: Caller,
    { entry, flag }: Subject,
    request: SeriesRequest,
    plan: Plan,
    allowance: Allowance,
  ): Promise<Series> {
    const { agg } = request;
    const condition = conditionOf(request, entry, flag);
    const source = await this.sources.find(caller, entry);
    const unit = entry.unit && abbreviate(entry.unit, 30);
    const method: Method = { agg, share: shareOf(request), unit, max: entry.max, condition };
    const builder = new SeriesBuilder(plan, method);
    for await (const samples of this.reader.read(source, plan.range, allowance))
      for (const sample of samples) builder.add(sample);
    const { notes, values, knowledge, ...figures } = builder.finish(entry.id, source.isLogging);
    if (!source.isLogging && figures.summary.count === 0) throw this.sources.notLogged(caller, entry);
    if (agg === 'raw' && request.interval) notes.push('interval has no effect on agg raw.');
    if (flag?.holds(false) === true && entry.valueType === 'boolean') notes.push(`Here false means ${flag.words}.`);
    const { first, last, min, max } = figures.summary;
    const resumed = knowledge.gaps?.map(({ resumes }) => resumes) ?? [];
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
      [DRAWING]: { labels: labelsIn(entry, [first, last, min, max, ...resumed, ...values]), ...knowledge },
    };
  }
}
