import type { Range } from '../common/range.js';
import type { Aggregation, Point } from '../history/aggregations.js';
import type { ComparedSeries as Series } from '../history/history.js';
import type { Drawing } from '../history/series-reader.js';
import type { Wording } from './wording.js';

type Value = Point['val'];

export const AMOUNTS: Aggregation[] = ['consumption', 'on_time', 'sum', 'count', 'integral'];
const MOST_LEVELS = 8;
// A slope over a longer share of the range would show values that the state never had.
const LONGEST_SLOPE_SHARE = 1 / 20;

export type Doubt = 'partial' | 'incomplete' | 'estimated';

/** A raw value until the next that is drawn, or a bucket. A gap has no points. */
export interface Stretch extends Range {
  points: Point[];
  /** Why a bucket cannot be compared with the others. */
  doubts?: Doubt[];
}

export interface Look extends Drawing {
  name: string;
  color: string;
  /** Its name already says what was added up. */
  isAmountNamed?: boolean;
  /** The starts of the buckets that were not measured themselves. */
  estimated?: number[];
}

const isNumeric = (value: Value): boolean => String(value).trim() !== '' && Number.isFinite(Number(value));

function rawStretches({ values, summary: { first } }: Series, { gaps = [] }: Look, range: Range): Stretch[] {
  const held = first && first.ts < range.from ? [first] : [];
  const starts = [
    ...[...held, ...values].map((point) => ({ from: Math.max(point.ts, range.from), points: [point] })),
    ...gaps.flatMap(({ to, resumes }) => (resumes ? [{ from: to, points: [resumes] }] : [])),
    ...gaps.map(({ from }) => ({ from, points: [] })),
  ].sort((one, other) => one.from - other.from);
  return starts.map((start, index) => ({ ...start, to: starts[index + 1]?.from ?? Math.max(start.from, range.to) }));
}

function bucketStretches({ values }: Series, look: Look, range: Range): Stretch[] {
  const buckets = [...Map.groupBy(values, ({ start, ts }) => start ?? ts)];
  return buckets.map(([from, points], index) => ({
    from,
    to: buckets[index + 1]?.[0] ?? Math.max(from, range.to),
    points: points.filter(({ val }) => val !== null),
    doubts:
      points[0]!.val === null
        ? []
        : [
            ...(points[0]!.partial ? (['partial'] as const) : []),
            ...(['incomplete', 'estimated'] as const).filter((doubt) => look[doubt]?.includes(from)),
          ],
  }));
}

function switchLabels({ flag: { of, when } = { of: 'on', when: true }, labels }: Look, wording: Wording): object {
  const [no, yes] = [false, true].map(
    (value) => labels?.[String(value)] ?? wording.condition(value === when ? of : `not ${of}`),
  );
  return { false: no, true: yes, 0: no, 1: yes };
}

/** One series as it is drawn. */
export class Trace {
  readonly stretches: Stretch[];
  /** `none` where there is nothing to draw over time. */
  readonly shape: 'line' | 'steps' | 'bars' | 'text' | 'none';
  /** The names of the steps, from the bottom up. */
  readonly levels: string[];
  readonly isSwitch: boolean;
  private readonly labels: Map<string, string>;

  constructor(
    readonly series: Series,
    readonly look: Look,
    private readonly range: Range,
    private readonly wording: Wording,
  ) {
    const { agg, interval, type } = series;
    this.isSwitch = type === 'boolean' || typeof series.summary.last?.val === 'boolean';
    this.labels = new Map(Object.entries({ ...(this.isSwitch && switchLabels(look, wording)), ...look.labels }));
    this.stretches = (agg === 'raw' ? rawStretches : bucketStretches)(series, look, range);

    const values = [...new Set(this.stretches.flatMap(({ points }) => points.map(({ val }) => val)))];
    const isFalseRaised = look.flag?.when === false;
    const ordered = [...(this.isSwitch ? [false, true] : []), ...values].sort(
      (one, other) => (Number(one) - Number(other)) * (isFalseRaised ? -1 : 1) || 0,
    );
    this.levels = [...new Set(ordered.map((value) => this.stateText(value)))];
    const areNamed = agg !== 'avg' && values.every((value) => this.labels.has(String(value)));
    const areNumbers = values.every(isNumeric);
    if (values.length === 0 || (agg !== 'raw' && !interval)) this.shape = 'none';
    else if (AMOUNTS.includes(agg)) this.shape = 'bars';
    else if ((areNamed || !areNumbers) && this.levels.length <= MOST_LEVELS) this.shape = 'steps';
    else this.shape = areNumbers ? 'line' : 'text';
  }

  /** Each bucket is a box. Between its minimum and its maximum the course is unknown, so no line joins them. */
  get isBoxed(): boolean {
    return this.shape === 'bars' || this.series.agg === 'minmax';
  }

  /** Only its points are real, and the line between them is a guess. */
  get isThinned(): boolean {
    return this.series.agg === 'raw' && this.series.thinned === true;
  }

  /** Such as "Average" or "Percentile 95". */
  get method(): string {
    const { agg, percentile } = this.series;
    const name = agg === 'on_time' ? this.durationName : this.wording.say(`chart.agg.${agg}`);
    return percentile === undefined ? name : `${name} ${this.wording.number(percentile)}`;
  }

  /** What `onHours` counts. Asked by its id, a contact counts the time in which it is true, whatever that means. */
  get durationName(): string {
    const { wording, series } = this;
    const of = series.summary.episodes?.of ?? 'on';
    const isStored = this.isSwitch && (of === 'on' || of === 'not on') && this.look.flag?.of !== 'on';
    const condition = isStored ? this.stateText(of === 'on') : wording.condition(of, this.stateUnit);
    return condition === wording.condition('on')
      ? wording.say('chart.figure.timeOn')
      : wording.say('chart.figure.duration', { condition });
  }

  private get stateUnit(): string | undefined {
    const { agg, stateUnit, unit } = this.series;
    return stateUnit ?? (agg === 'on_time' || agg === 'integral' ? undefined : unit);
  }

  /** A value that the state had. */
  stateText(value: Value): string {
    return (
      this.labels.get(String(value)) ??
      (typeof value === 'number' ? this.wording.number(value, this.stateUnit) : String(value))
    );
  }

  textOf({ val }: Point): string {
    const { agg, unit } = this.series;
    return agg === 'avg' || AMOUNTS.includes(agg) ? this.wording.number(Number(val), unit) : this.stateText(val);
  }

  heightOf({ val }: Point): number {
    return this.shape === 'steps' ? this.levels.indexOf(this.stateText(val)) : Number(val);
  }

  /** The corners of the line by their time. Null breaks it. */
  corners(): Map<number, number | null> {
    // Boxes draw themselves, and the axis needs only their heights.
    if (this.isBoxed)
      return new Map(
        this.stretches.flatMap(({ from, points }) =>
          points.map((point, index) => [from + index / 2, this.heightOf(point)] as const),
        ),
      );
    const corners = new Map<number, number | null>();
    const isRaw = this.series.agg === 'raw';
    for (const [index, { from, to, points }] of this.stretches.entries()) {
      if (points.length === 0) corners.set(from, null);
      const [before, after] = [-1, 1].map((step) => this.stretches[index + step]?.points.length);
      const holds =
        this.shape === 'steps' || (isRaw && to - from > (this.range.to - this.range.from) * LONGEST_SLOPE_SHARE);
      for (const point of points) {
        const height = this.heightOf(point);
        if (holds || isRaw || !before) corners.set(from, height);
        if (!isRaw) corners.set(point.start === undefined ? (from + to) / 2 : point.ts, height);
        if ((holds || !after) && to > from) corners.set(to - 0.5, height);
      }
    }
    return new Map([...corners].sort(([one], [other]) => one - other));
  }
}
