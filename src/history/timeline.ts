import type { Range } from '../common/range.js';
import { type Method, type Point, pointsOf } from './aggregations.js';
import { Blanks } from './blanks.js';
import type { Bucket } from './buckets.js';
import { Episodes } from './episodes.js';
import { HeldValue } from './held-value.js';
import { Meter } from './meter.js';
import { RunningStatistics } from './running-statistics.js';
import { FULL_COVERAGE, magnitudeOf, type Sample } from './sample.js';

/** Takes samples in order of time, those before the range too, and keeps only the figures for the range and buckets. */
export class Timeline {
  readonly whole = new RunningStatistics();
  readonly meter: Meter;
  readonly episodes = new Episodes();
  readonly points: Point[] = [];
  readonly blanks: Blanks;
  /** The starts of the buckets for which some of the time that was asked for has no value. */
  readonly incomplete: number[] = [];
  /** The first and the last value in force, with the times at which they were logged. */
  first?: Sample;
  last?: Sample;
  switchedOn = 0;
  private readonly held = new HeldValue();
  private heldMagnitude?: number;

  /** Whether the last known value was on, and since when. */
  private isOn?: boolean;
  private onSince = 0;
  private hasBeenOff = false;
  private isHeldOn = false;
  private window = 0;
  private position: number;
  private index = 0;
  private askedMs = 0;
  private statistics: RunningStatistics;

  constructor(
    private readonly range: Range,
    private readonly windows: Range[],
    private readonly buckets: Bucket[],
    private readonly method: Method,
  ) {
    this.position = range.from;
    this.blanks = new Blanks(range);
    this.meter = new Meter(range.from, method);
    this.statistics = this.newTally();
  }

  add(sample: Sample): void {
    const { val, ts } = sample;
    const magnitude = magnitudeOf(val);
    this.holdUntil(ts);
    const isUseCounted = this.counts(ts - 1);
    const used = magnitude === undefined ? undefined : this.meter.advance(magnitude, ts);
    // The reading taken at midnight tells what was used before midnight, so it still counts for the bucket it ends.
    if (used !== undefined && isUseCounted) {
      this.whole.addUse(used);
      this.statistics.addUse(used);
    }
    const isOn = this.isOnAt(val, magnitude);
    if (val !== null && this.counts(ts)) {
      this.leaveFinishedBucket();
      this.whole.addSample(magnitude, ts);
      this.statistics.addSample(magnitude, ts);
      if (isOn && this.isOn === false) this.switchedOn++;
      this.first ??= sample;
      this.last = sample;
    }
    this.held.follow(sample);
    this.heldMagnitude = magnitude ?? magnitudeOf(this.held.sample?.val ?? null);
    if (isOn && !this.isOn) this.onSince = ts;
    if (isOn === false && ts < this.range.to) this.episodes.end();
    this.isOn = isOn ?? this.isOn;
    this.hasBeenOff ||= isOn === false;
    this.isHeldOn = isOn ?? (val === null && this.isOn === true);
  }

  /** Whether a time lies in the range, and in the hours and days that were asked for. Times must not go back by much. */
  counts(time: number): boolean {
    while (this.window > 0 && time < this.windows[this.window - 1]!.to) this.window--;
    while (time >= (this.windows[this.window]?.to ?? Infinity)) this.window++;
    return time >= (this.windows[this.window]?.from ?? Infinity);
  }

  /** The last value stays in force only if a change would have been logged. */
  finish(isStillLogged: boolean): void {
    if (!isStillLogged) this.held.sample = undefined;
    this.holdUntil(this.range.to);
    this.blanks.close();
    this.closeBucket();
  }

  private get bucket(): Bucket {
    return this.buckets[this.index]!;
  }

  private isOnAt(val: Sample['val'], magnitude: number | undefined): boolean | undefined {
    if (val !== null && this.method.condition) return this.method.condition.holds(val);
    return magnitude === undefined ? undefined : magnitude !== 0;
  }

  private holdUntil(time: number): void {
    while (this.position < time) {
      this.leaveFinishedBucket();
      const isCounted = this.counts(this.position);
      const { from, to } = this.windows[this.window] ?? { from: Infinity, to: Infinity };
      const until = Math.min(time, this.bucket.to, isCounted ? to : from);
      if (isCounted) this.askedMs += until - this.position;
      else this.episodes.end();
      const { sample } = this.held;
      if (sample && isCounted) {
        this.blanks.close(sample);
        this.whole.addTime(this.heldMagnitude, this.isHeldOn, this.position, until);
        this.statistics.addTime(this.heldMagnitude, this.isHeldOn, this.position, until);
        if (this.isHeldOn)
          this.episodes.extend(
            from > this.range.from ? Math.max(from, this.onSince) : this.onSince,
            until,
            this.hasBeenOff || from > this.range.from,
          );
        this.first ??= sample;
        this.last = sample;
      } else this.blanks.extend(this.position, until);
      this.position = until;
    }
  }

  private leaveFinishedBucket(): void {
    if (this.position < this.bucket.to) return;
    this.closeBucket();
    this.index++;
    this.statistics = this.newTally();
  }

  private closeBucket(): void {
    if (this.method.agg === 'raw') return;
    this.points.push(...pointsOf(this.statistics, this.bucket, this.method));
    if (this.statistics.knownMs < this.askedMs * FULL_COVERAGE) this.incomplete.push(this.bucket.from);
    this.askedMs = 0;
  }

  private newTally(): RunningStatistics {
    return new RunningStatistics(this.method.agg === 'percentile' || this.method.agg === 'quantile');
  }
}
