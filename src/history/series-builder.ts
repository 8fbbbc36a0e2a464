import { Failure } from '../common/failure.js';
import { jsonLength } from '../common/json.js';
import { LIMITS } from '../common/limits.js';
import { sliceFitting } from '../common/paging.js';
import type { Range } from '../common/range.js';
import { localTime } from '../common/time.js';
import { type Aggregation, keepsRealTimes, type Method, type Point } from './aggregations.js';
import type { Gap } from './blanks.js';
import type { Grid } from './buckets.js';
import { kilowattsPer } from './energy-units.js';
import { Outliers } from './outliers.js';
import { FULL_COVERAGE, type Sample } from './sample.js';
import { type Summary, summaryOf, withTime } from './summary.js';
import { Thinner } from './thinner.js';
import { Timeline } from './timeline.js';

// A model cannot read `ts`, but a readable time doubles the size of a value.
const VALUES_WITH_TIME = 200;

export interface Plan {
  range: Range;
  /** The parts of the range that count. */
  windows: Range[];
  grid: Grid;
  /** What the values of one series may take. */
  limit: number;
  characters: number;
}

/** What the values alone do not tell of the time between them. */
export interface Knowledge {
  /** For raw values, which leave out the nulls. */
  gaps?: Gap[];
  /** No raw value and no gap is left out, so each value held until the next of either. */
  isUnabridged?: boolean;
  /** The starts of the buckets that lack values for some of their time. */
  incomplete?: number[];
}

export interface SeriesBody {
  summary: Summary;
  thinned?: true;
  notes: string[];
  values: Point[];
  knowledge: Knowledge;
}

/** The most buckets that are sure to fit. */
export function bucketsFitting(agg: Aggregation, limit: number, characters: number): number {
  const values = Math.min(limit, characters / (keepsRealTimes(agg) ? 75 : 45));
  return Math.max(1, Math.floor(agg === 'minmax' ? values / 2 : values));
}

/** Collects one state's samples into its values and its summary, in constant memory. */
export class SeriesBuilder {
  private readonly timeline: Timeline;
  private readonly thinner?: Thinner;
  private readonly outliers?: Outliers;
  private hasLongTexts = false;

  constructor(
    private readonly plan: Plan,
    private readonly method: Method,
  ) {
    this.timeline = new Timeline(plan.range, plan.windows, plan.grid.buckets, method);
    if (method.agg === 'raw') this.thinner = new Thinner(plan.limit);
    if (method.agg === 'consumption' && !kilowattsPer(method.unit))
      this.outliers = new Outliers((sample) => this.take(sample));
  }

  add(sample: Sample): void {
    if (this.outliers) this.outliers.add(sample);
    else this.take(sample);
  }

  finish(id: string, isStillLogged: boolean): SeriesBody {
    const { timeline, thinner, plan, method } = this;
    this.outliers?.finish();
    timeline.finish(isStillLogged);
    const outliers = this.outliers?.found.filter(({ ts }) => ts >= plan.range.from) ?? [];
    const summary = {
      ...summaryOf(timeline, plan.range, plan.windows, method),
      outliers: outliers.length || undefined,
    };
    const takesText = ['raw', 'count', ...(method.condition ? ['on_time'] : [])].includes(method.agg);
    if (summary.last && !summary.min && !takesText) {
      throw new Failure('unsupported', `${id} holds text, which has no ${method.agg}.`, 'Use agg raw or count, or is.');
    }
    const points = thinner?.samples(plan.characters) ?? timeline.points;
    const timed = points.length <= VALUES_WITH_TIME ? points.map(withTime) : points;
    const values = jsonLength(timed) <= plan.characters ? timed : points;
    const wasThinned = thinner !== undefined && values.length < summary.count;
    const { widenedFrom, interval = 'the whole range' } = plan.grid;
    const notes = [
      wasThinned && `${values.length} of ${summary.count} values, spread over the whole range. The summary is exact.`,
      widenedFrom && `The interval ${widenedFrom} gives too many values and was widened to ${interval}.`,
      !summary.last && 'Nothing was logged in this range or is in force from before it.',
      summary.last && summary.coverage < FULL_COVERAGE && 'A part of the range has no known value; see coverage.',
      outliers[0] &&
        `Left out as outliers: ${outliers.length} reading(s), the first ${outliers[0].val} at ${localTime(outliers[0].ts)}.`,
      !isStillLogged && 'This state is not being logged now.',
      this.hasLongTexts && `Texts are cut after ${LIMITS.historyTextCharacters} characters.`,
    ].filter((note) => typeof note === 'string');
    const { blanks, incomplete } = timeline;
    const knowledge = thinner
      ? { gaps: blanks.gaps, isUnabridged: !wasThinned && blanks.areAllListed }
      : { incomplete };
    return { summary, ...((wasThinned || widenedFrom) && { thinned: true }), notes, values, knowledge };
  }

  private take(logged: Sample): void {
    const sample = this.shortened(logged);
    this.timeline.add(sample);
    if (sample.val !== null && this.timeline.counts(sample.ts)) this.thinner?.add(sample);
  }

  private shortened(sample: Sample): Sample {
    if (typeof sample.val !== 'string') return sample;
    const piece = sliceFitting(sample.val, 0, LIMITS.historyTextCharacters);
    if (piece === sample.val) return sample;
    this.hasLongTexts = true;
    return { val: `${piece}…`, ts: sample.ts };
  }
}
