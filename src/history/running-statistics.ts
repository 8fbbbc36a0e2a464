import { Failure } from '../common/failure.js';
import { LIMITS } from '../common/limits.js';

export interface Extreme {
  val: number;
  ts: number;
}

/** Running figures for one stretch of time. */
export class RunningStatistics {
  count = 0;
  sum = 0;
  /** How long any value was in force. */
  knownMs = 0;
  /** How long a value with a size was in force. */
  measuredMs = 0;
  onMs = 0;
  /** Value times milliseconds. */
  area = 0;
  used?: number;
  min?: Extreme;
  max?: Extreme;
  private readonly msByValue?: Map<number, number>;

  constructor(keepsDistribution: boolean = false) {
    if (keepsDistribution) this.msByValue = new Map();
  }

  get mean(): number | undefined {
    return this.measuredMs > 0 ? this.area / this.measuredMs : undefined;
  }

  addSample(value: number | undefined, ts: number): void {
    this.count++;
    if (value === undefined) return;
    this.sum += value;
    this.noteExtreme(value, ts);
  }

  addTime(value: number | undefined, isOn: boolean, from: number, to: number): void {
    const ms = to - from;
    this.knownMs += ms;
    if (isOn) this.onMs += ms;
    if (value === undefined) return;
    this.measuredMs += ms;
    this.area += value * ms;

    this.noteExtreme(value, from);
    if (!this.msByValue) return;
    this.msByValue.set(value, (this.msByValue.get(value) ?? 0) + ms);
    if (this.msByValue.size > LIMITS.historyDistinctValues) {
      const message = `A percentile takes at most ${LIMITS.historyDistinctValues} different values in one bucket.`;
      throw new Failure('too_large', message, 'Give a shorter interval or range.');
    }
  }

  addUse(amount: number): void {
    this.used = (this.used ?? 0) + amount;
  }

  /** The lowest value that was not exceeded for this share of the time. */
  quantile(share: number): number | undefined {
    let ms = 0;
    return Float64Array.from(this.msByValue?.keys() ?? [])
      .sort()
      .find((value) => (ms += this.msByValue?.get(value) ?? 0) >= Math.round(share * this.measuredMs));
  }

  private noteExtreme(val: number, ts: number): void {
    if (!this.min || val < this.min.val) this.min = { val, ts };
    if (!this.max || val > this.max.val) this.max = { val, ts };
  }
}
