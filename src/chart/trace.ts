import type { Range } from '../common/range.js';
import type { Aggregation, Point } from '../history/aggregations.js';
import type { ComparedSeries as Series } from '../history/history.js';
import type { Drawing } from '../history/series-reader.js';
import type { Wording } from './wording.js';

type Value = Point['val'];

const AMOUNTS: Aggregation[] = ['consumption', 'on_time', 'sum', 'count', 'integral'];
const MOST_LEVELS = 8;
// A slope over a longer share of the range would show values that the state never had.
const LONGEST_SLOPE_SHARE = 1 / 20;

/** A raw value for as long as it held, or a bucket. A gap has no points. */
export interface Stretch extends Range {
  points: Point[];
}

const isNumeric = (value: Value): boolean => String(value).trim() !== '' && Number.isFinite(Number(value));

function rawStretches({ values, summary: { first } }: Series, gaps: Range[], range: Range): Stretch[] {
  const held = first && first.ts < range.from ? [first] : [];
  const starts = [
    ...[...held, ...values].map((point) => ({ from: Math.max(point.ts, range.from), points: [point] })),
    ...gaps.map(({ from }) => ({ from, points: [] })),
  ].sort((one, other) => one.from - other.from);
  return starts.map((start, index) => ({ ...start, to: starts[index + 1]?.from ?? range.to }));
}

function bucketStretches({ values }: Series, range: Range): Stretch[] {
  const buckets = [...Map.groupBy(values, ({ start, ts }) => start ?? ts)];
  return buckets.map(([from, points], index) => ({
    from,
    to: buckets[index + 1]?.[0] ?? range.to,
    points: points.filter(({ val }) => val !== null),
  }));
}

/** One series as it is drawn. */
export class Trace {
  readonly stretches: Stretch[];
  /** `none` where there is nothing to draw over time. */
  readonly shape: 'line' | 'steps' | 'bars' | 'text' | 'none';
  /** The names of the steps, from the bottom up. */
  readonly levels: string[];
  private readonly labels: Map<string, string>;

  constructor(
    readonly series: Series,
    { labels = {}, gaps = [] }: Drawing,
    readonly color: string,
    private readonly range: Range,
    private readonly wording: Wording,
  ) {
    const { agg, interval, type } = series;
    const { on, off } = wording.words;
    const switchLabels = { false: off, true: on, 0: labels.false ?? off, 1: labels.true ?? on };
    const isSwitch = type === 'boolean' || typeof series.summary.last?.val === 'boolean';
    this.labels = new Map(Object.entries({ ...(isSwitch && switchLabels), ...labels }));
    this.stretches = agg === 'raw' ? rawStretches(series, gaps, range) : bucketStretches(series, range);

    const values = [...new Set(this.stretches.flatMap(({ points }) => points.map(({ val }) => val)))];
    const ordered = [...(isSwitch ? [false, true] : []), ...values].sort(
      (one, other) => Number(one) - Number(other) || 0,
    );
    this.levels = [...new Set(ordered.map((value) => this.stateText(value)))];
    const areNamed = agg !== 'avg' && values.every((value) => this.labels.has(String(value)));
    const areNumbers = values.every(isNumeric);
    if (values.length === 0 || (agg !== 'raw' && !interval)) this.shape = 'none';
    else if (AMOUNTS.includes(agg)) this.shape = 'bars';
    else if ((areNamed || !areNumbers) && this.levels.length <= MOST_LEVELS) this.shape = 'steps';
    else this.shape = areNumbers ? 'line' : 'text';
  }

  /** A value that the state had. */
  stateText(value: Value): string {
    const { agg, stateUnit, unit } = this.series;
    const ownUnit = stateUnit ?? (agg === 'on_time' || agg === 'integral' ? undefined : unit);
    return (
      this.labels.get(String(value)) ??
      (typeof value === 'number' ? this.wording.number(value, ownUnit) : String(value))
    );
  }

  textOf({ points }: Stretch): string {
    const { agg, unit } = this.series;
    const isComputed = agg === 'avg' || AMOUNTS.includes(agg);
    const texts = points
      .map(({ val }) => val)
      .sort((one, other) => Number(one) - Number(other))
      .map((val) => (isComputed ? this.wording.number(Number(val), unit) : this.stateText(val)));
    return texts.join(' – ') || this.wording.words.noValue;
  }

  stretchAt(ts: number): Stretch | undefined {
    return this.stretches.findLast(({ from }) => from <= ts);
  }

  /** The corners of the line by their time. Null breaks it. */
  corners(): Map<number, number | null> {
    const corners = new Map<number, number | null>();
    for (const [index, { from, to, points }] of this.stretches.entries()) {
      if (points.length === 0) corners.set(from, null);
      const [before, after] = [-1, 1].map((step) => this.stretches[index + step]?.points.length);
      const isRaw = this.series.agg === 'raw';
      const holds =
        this.shape === 'steps' || (isRaw && to - from > (this.range.to - this.range.from) * LONGEST_SLOPE_SHARE);
      for (const [position, { val, ts, start }] of points.entries()) {
        const height = this.shape === 'steps' ? this.levels.indexOf(this.stateText(val)) : Number(val);
        if (position === 0 && (holds || isRaw || !before)) corners.set(from, height);
        if (position > 0 && holds) corners.set(ts - 1, corners.get(from) ?? null);
        if (!isRaw) corners.set(start === undefined ? (from + to) / 2 : ts, height);
        if (position === points.length - 1 && (holds || !after) && to > from) corners.set(to - 0.5, height);
      }
    }
    return new Map([...corners].sort(([one], [other]) => one - other));
  }
}
