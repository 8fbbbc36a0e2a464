import { Injectable } from '@nestjs/common';
import { DateTime } from 'luxon';
import type { Caller } from '../access/caller.js';
import { nameOf } from '../catalog/entry.js';
import { asFailure, Failure, type FailureFields } from '../common/failure.js';
import { PAGE_CHARACTERS } from '../common/paging.js';
import { comparedRangeOf, type Range, rangeOf, type RangeRequest, stated } from '../common/range.js';
import { abbreviate } from '../common/text.js';
import { DAY_MS } from '../common/time.js';
import { Home } from '../devices/home.js';
import { gridOf } from './buckets.js';
import { type Compared, comparison } from './comparison.js';
import { kilowattHoursPer } from './energy-units.js';
import { HistorySubjects } from './history-subjects.js';
import { type Ranking, Rankings } from './ranking.js';
import { Allowance, orFailure } from './sample-reader.js';
import { type Schedule, scheduleOf, windowsOf } from './schedule.js';
import { bucketsFitting, type Plan } from './series-builder.js';
import { type Place, SeriesNames } from './series-names.js';
import { DRAWING, type Drawing, type Series, SeriesReader, type SeriesRequest } from './series-reader.js';

// Set aside in each series for its names, summary and notes.
const HEAD_CHARACTERS = 2000;
const LAST_TIME_DAYS = [1, 8, 64, 400];

export interface HistoryRequest extends SeriesRequest, RangeRequest {
  id?: string;
  ids?: string[];
  room?: string;
  compare?: string;
  last?: boolean;
  hours?: string;
  days?: string[];
  limit: number;
}

/** One entry for each series, in their order. */
export type ChartMeta = { 'iobroker/chart': Drawing[] };

export type ComparedSeries = Series & { compared?: Compared };
export type FailedSeries = { id: string; name?: string } & Place & FailureFields;

export interface Frame {
  from: string;
  to: string;
  timeZone: string;
  comparedWith?: { from: string; to: string };
  only?: Schedule;
}

export type SeriesResult = Frame & (ComparedSeries | { series: (ComparedSeries | FailedSeries)[] });
export type HistoryResult = SeriesResult | (Frame & Ranking);

function plansOf(request: HistoryRequest, ranges: Range[], seriesCount: number): Plan[] {
  const { agg, interval, limit, hours, days } = request;
  const characters = Math.max(100, PAGE_CHARACTERS / (seriesCount * ranges.length) - HEAD_CHARACTERS);
  return ranges.map((range) => ({
    range,
    windows: windowsOf(range, hours, days),
    grid: gridOf(range, agg === 'raw' ? undefined : interval, bucketsFitting(agg, limit, characters)),
    // No value is shorter than 28 characters, so a higher limit would only cost memory.
    limit: Math.min(limit, Math.floor(characters / 28)),
    characters,
  }));
}

function frameOf([range, other]: Range[], { hours, days }: HistoryRequest): Frame {
  return {
    ...stated(range!),
    timeZone: DateTime.now().zoneName,
    comparedWith: other && stated(other),
    only: scheduleOf(hours, days),
  };
}

function hasHappened(result: HistoryResult): boolean {
  if ('ranking' in result) return result.ranking.some(({ last }) => last);
  const all = 'series' in result ? result.series : [result];
  return all.every(
    (series) => !('summary' in series) || (series.summary.episodes?.last && !series.summary.episodes.last.atLeast),
  );
}

@Injectable()
export class History {
  constructor(
    private readonly subjects: HistorySubjects,
    private readonly series: SeriesReader,
    private readonly rankings: Rankings,
    private readonly home: Home,
    private readonly names: SeriesNames,
  ) {}

  async query(caller: Caller, request: HistoryRequest, signal: AbortSignal): Promise<HistoryResult> {
    const allowance = new Allowance(signal);
    const now = DateTime.now();
    const range = rangeOf(request.from, request.to, now);
    const compared = request.compare ? [comparedRangeOf(request, request.compare, now)] : [];
    if (!request.last) return this.answer(caller, request, [range, ...compared], allowance);
    const counting: HistoryRequest = { ...request, agg: request.agg === 'raw' ? 'on_time' : request.agg };
    if (request.from || request.compare) return this.answer(caller, counting, [range, ...compared], allowance);
    let result: HistoryResult | undefined;
    for (const days of LAST_TIME_DAYS.slice(request.days?.length ? 1 : 0)) {
      if (result && hasHappened(result)) break;
      const wider = this.answer(caller, counting, [{ from: range.to - days * DAY_MS, to: range.to }], allowance);
      // What was found nearer by still answers, with its range, where a wider one is too much to read.
      const next = result ? await wider.catch(() => undefined) : await wider;
      if (!next) break;
      result = next;
    }
    return result!;
  }

  /** Among several ids, one that fails does not hide the others, but a call in which all fail is a failure. */
  private async answer(
    caller: Caller,
    request: HistoryRequest,
    ranges: Range[],
    allowance: Allowance,
  ): Promise<HistoryResult> {
    const { measure, room } = request;
    const named = [...new Set([...(request.id ? [request.id] : []), ...(request.ids ?? [])])];
    const frame = frameOf(ranges, request);
    if (named.length === 0 && measure) {
      const plans = plansOf({ ...request, interval: undefined }, ranges, 1);
      return { ...frame, ...(await this.rankings.of(caller, { ...request, measure }, plans, allowance)) };
    }
    const ids = named.length === 0 && room ? [room] : named;
    if (!ids[0]) throw new Failure('invalid_argument', 'id is missing.', 'Give id, ids, or a measure to rank by.');
    const plans = plansOf(request, ranges, ids.length);
    if (!request.ids?.length) return { ...frame, ...(await this.compared(caller, ids[0], request, plans, allowance)) };

    const series: (ComparedSeries | FailedSeries)[] = [];
    const failures: Failure[] = [];
    for (const id of ids) {
      const result = await orFailure(this.compared(caller, id, request, plans, allowance));
      if (result instanceof Failure) failures.push(result);
      series.push(result instanceof Failure ? { id: abbreviate(id, 300), ...result.fields() } : result);
    }
    if (failures[0] && failures.length === ids.length) throw failures[0].with({ data: { series } });
    return { ...frame, series };
  }

  private async compared(
    caller: Caller,
    id: string,
    asked: HistoryRequest,
    [plan, otherPlan]: Plan[],
    allowance: Allowance,
  ): Promise<ComparedSeries> {
    const subject = await this.subjects.resolve(caller, id, asked);
    // Of a meter, people compare what it counted and not its mean reading.
    const isMeter = asked.measure === 'energy' || kilowattHoursPer(subject.entry.unit) !== undefined;
    const request: HistoryRequest =
      otherPlan && isMeter && asked.agg === 'raw' ? { ...asked, agg: 'consumption' } : asked;
    const view = await this.home.viewFor(caller);
    const { device, room, measured, ...meaning } = this.names.of(view, subject.entry);
    const names = { name: abbreviate(nameOf(subject.entry, view.language), 100), device, room, measured };
    const read = await this.series.read(caller, subject, request, plan!, allowance).catch((error: unknown) => {
      throw asFailure(error).with(names);
    });
    const { id: stateId, ...body } = read;
    const series: Series = { id: stateId, ...names, ...body, [DRAWING]: { ...read[DRAWING], ...meaning } };
    if (!otherPlan) return series;
    const other = await orFailure(this.series.read(caller, subject, request, otherPlan, allowance));
    return { ...series, compared: comparison(series, other) };
  }
}
