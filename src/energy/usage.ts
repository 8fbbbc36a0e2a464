import type { Range } from '../common/range.js';
import { DAY_MS, HOUR_MS } from '../common/time.js';
import { kilowattHoursPer, kilowattsPer } from '../history/energy-units.js';
import { Meter } from '../history/meter.js';
import { Outliers } from '../history/outliers.js';
import { magnitudeOf, type Sample } from '../history/sample.js';
import { HeldValue } from '../history/held-value.js';
import { type Doubts, extend } from './doubts.js';
import type { Gauge } from './gauges.js';
import type { Slots } from './slots.js';

/** Readings come a little late, or miss a beat. */
const LONGEST_STEP_IN_BARS = 1.5;

/** What flowed through one gauge. */
export interface Usage extends Doubts {
  /** For each slot. */
  kWh: Float64Array;
  total: number;
  /** The share of the range that the values tell of. */
  coverage: number;
  outliers: number;
}

export interface Recorder {
  add(sample: Sample): void;
  finish(): Usage;
}

type Reading = Pick<Gauge, 'flow' | 'sign' | 'unit'> & { max?: number };

const usageOf = (slots: Slots, kWh: Float64Array, knownMs: number, outliers: number, doubts: Doubts): Usage => ({
  ...doubts,
  kWh,
  total: slots.sum(kWh),
  coverage: knownMs / (slots.range.to - slots.range.from),
  outliers,
});

/** Spreads each step of a counter over the time in which it was used, so that a range need not start at a reading. */
class CounterRecorder implements Recorder {
  private readonly kWh: Float64Array;
  private readonly meter: Meter;
  private readonly outliers = new Outliers((sample) => this.take(sample));
  private readonly scale: number;
  private readonly estimated: Range[] = [];
  private firstAt?: number;
  private lastAt?: number;
  private wasInterrupted = false;
  private shortestGap = Infinity;

  constructor(
    private readonly slots: Slots,
    private readonly gauge: Reading,
  ) {
    this.kWh = slots.empty();
    this.meter = new Meter(slots.range.from, gauge);
    this.scale = kilowattHoursPer(gauge.unit)!;
  }

  add(sample: Sample): void {
    this.outliers.add(sample);
  }

  finish(): Usage {
    this.outliers.finish();
    const { slots, firstAt = Infinity, lastAt = 0 } = this;
    // A plug may rest for weeks. A house does not, so there silence means that the meter is no longer read.
    const neverRests = this.gauge.flow === 'gridImport' || this.gauge.flow === 'consumption';
    const knownUntil = neverRests && slots.range.to - lastAt > 2 * DAY_MS ? lastAt : Infinity;
    const outliers = this.outliers.found.filter(({ ts }) => ts >= slots.range.from && ts <= slots.range.to);
    const unknown = [
      { from: -Infinity, to: firstAt },
      { from: knownUntil, to: Infinity },
    ];
    const knownMs = slots.spread(this.kWh, firstAt, knownUntil, 0);
    return usageOf(slots, this.kWh, knownMs, outliers.length, { unknown, estimated: this.estimated });
  }

  private take({ val, ts }: Sample): void {
    const reading = magnitudeOf(val);
    if (reading === undefined) this.wasInterrupted = true;
    if (reading === undefined || ts === this.lastAt) return;
    const used = this.meter.advance(reading, ts) * this.scale;
    const gap = ts - (this.lastAt ?? -Infinity);
    // Where only changes are logged, a device used it just before the reading, and not in the days of rest before that.
    const usual = Math.max(HOUR_MS, Number.isFinite(this.shortestGap) ? this.shortestGap : 0);
    const ms = this.gauge.flow === 'device' && !this.wasInterrupted ? Math.min(gap, usual) : gap;
    if (used > 0) this.slots.spread(this.kWh, ts - ms, ts, used / ms);
    if (used > 0 && ms > this.slots.bars.ms * LONGEST_STEP_IN_BARS) extend(this.estimated, ts - ms, ts);
    this.shortestGap = Math.min(this.shortestGap, gap);
    this.firstAt ??= ts;
    this.lastAt = ts;
    this.wasInterrupted = false;
  }
}

/** Adds up a value that holds until the next, such as a power or a price. `perMs` says what a value is worth. */
export class HeldRecorder implements Recorder {
  private readonly sums: Float64Array;
  private readonly held = new HeldValue();
  private readonly unknown: Range[] = [];
  private since = -Infinity;
  private knownMs = 0;

  constructor(
    private readonly slots: Slots,
    private readonly perMs: (value: number) => number,
  ) {
    this.sums = slots.empty();
  }

  add(sample: Sample): void {
    this.holdUntil(sample.ts);
    this.held.follow(sample);
  }

  finish(): Usage {
    this.holdUntil(this.slots.range.to);
    return usageOf(this.slots, this.sums, this.knownMs, 0, { unknown: this.unknown, estimated: [] });
  }

  private holdUntil(time: number): void {
    const value = magnitudeOf(this.held.sample?.val ?? null);
    if (value === undefined) extend(this.unknown, this.since, time);
    else this.knownMs += this.slots.spread(this.sums, this.since, time, this.perMs(value));
    this.since = time;
  }
}

export function recorderFor(slots: Slots, gauge: Reading): Recorder {
  const kilowatts = kilowattsPer(gauge.unit);
  if (kilowatts === undefined) return new CounterRecorder(slots, gauge);
  const { sign } = gauge;
  return new HeldRecorder(
    slots,
    (power) => ((sign ? Math.max(0, sign * power) : Math.abs(power)) * kilowatts) / HOUR_MS,
  );
}
