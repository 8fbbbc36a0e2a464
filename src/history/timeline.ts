import { type Method, type Point, pointsOf } from './aggregations.js';
import type { Bucket } from './buckets.js';
import { Meter } from './meter.js';
import type { Range } from './range.js';
import { RunningStatistics } from './running-statistics.js';
import { magnitudeOf, type Sample } from './sample.js';

// Markers closer than this belong to one stop.
const SHORTEST_RESTART_MS = 100;
const LONGEST_RESTART_MS = 15 * 60_000;
// A shorter gap would be less than a pixel wide in a chart.
const SHORTEST_GAP_SHARE = 0.001;

/** Takes samples in order of time, those before the range too, and keeps only the figures for the range and buckets. */
export class Timeline {
  readonly whole = new RunningStatistics();
  readonly meter: Meter;
  readonly points: Point[] = [];
  /** The times in which no value is known. */
  readonly gaps: Range[] = [];
  /** The first and the last value in force, with the times at which they were logged. */
  first?: Sample;
  last?: Sample;
  switchedOn = 0;
  private held?: Sample;
  private heldMagnitude?: number;
  private stop?: { at: number; held: Sample };
  private lastMagnitude?: number;
  private position: number;
  private index = 0;
  private statistics: RunningStatistics;

  constructor(
    private readonly range: Range,
    private readonly buckets: Bucket[],
    private readonly method: Method,
  ) {
    this.position = range.from;
    this.meter = new Meter(range.from);
    this.statistics = this.newTally();
  }

  add(sample: Sample): void {
    const { val, ts } = sample;
    const magnitude = magnitudeOf(val);
    this.holdUntil(ts);
    const used = magnitude === undefined ? undefined : this.meter.advance(magnitude, ts);
    // The reading taken at midnight tells what was used before midnight, so it still counts for the bucket it ends.
    if (used !== undefined && ts > this.range.from) {
      this.whole.addUse(used);
      this.statistics.addUse(used);
    }
    if (val !== null && ts >= this.range.from && ts < this.range.to) {
      this.leaveFinishedBucket();
      this.whole.addSample(magnitude, ts);
      this.statistics.addSample(magnitude, ts);
      if (magnitude && this.lastMagnitude === 0) this.switchedOn++;
      this.first ??= sample;
      this.last = sample;
    }
    this.held = val === null ? this.heldAfterNull(sample) : sample;
    this.heldMagnitude = magnitude ?? magnitudeOf(this.held?.val ?? null);
    this.lastMagnitude = magnitude ?? this.lastMagnitude;
  }

  /** The last value stays in force only if a change would have been logged. */
  finish(isStillLogged: boolean): void {
    if (!isStillLogged) this.held = undefined;
    this.holdUntil(this.range.to);
    this.closeBucket();
  }

  private get bucket(): Bucket {
    return this.buckets[this.index]!;
  }

  /**
   * With a block time set, a starting instance drops the value that should follow its marker. Without this, a switch
   * would be unknown from every restart until it is next used.
   */
  private heldAfterNull({ ts, isMarker }: Sample): Sample | undefined {
    if (!isMarker) this.stop = undefined;
    else if (this.held) this.stop = { at: ts, held: this.held };
    const downMs = ts - (this.stop?.at ?? ts);
    return downMs >= SHORTEST_RESTART_MS && downMs <= LONGEST_RESTART_MS ? this.stop?.held : undefined;
  }

  private holdUntil(time: number): void {
    while (this.position < time) {
      this.leaveFinishedBucket();
      const until = Math.min(time, this.bucket.to);
      if (this.held) {
        this.whole.addTime(this.heldMagnitude, this.position, until);
        this.statistics.addTime(this.heldMagnitude, this.position, until);
        this.first ??= this.held;
        this.last = this.held;
      } else this.addGap(this.position, until);
      this.position = until;
    }
  }

  private addGap(from: number, to: number): void {
    const previous = this.gaps.at(-1);
    if (previous?.to === from) previous.to = to;
    else if (to - from >= (this.range.to - this.range.from) * SHORTEST_GAP_SHARE) this.gaps.push({ from, to });
  }

  private leaveFinishedBucket(): void {
    if (this.position < this.bucket.to) return;
    this.closeBucket();
    this.index++;
    this.statistics = this.newTally();
  }

  private closeBucket(): void {
    if (this.method.agg !== 'raw') this.points.push(...pointsOf(this.statistics, this.bucket, this.method));
  }

  private newTally(): RunningStatistics {
    return new RunningStatistics(this.method.agg === 'percentile' || this.method.agg === 'quantile');
  }
}
