import type { Range } from '../common/range.js';
import { DAY_MS, HOUR_MS } from '../common/time.js';

/** Prices change each quarter of an hour. For a long range, hours are close enough. */
const QUARTERS_UP_TO_MS = 35 * DAY_MS;

/** The bars of a report's course. */
function barsFor(ms: number): { interval: string; ms: number } {
  if (ms <= 2.1 * DAY_MS) return { interval: '1h', ms: HOUR_MS };
  return ms <= 63 * DAY_MS ? { interval: '1d', ms: DAY_MS } : { interval: '1mo', ms: 31 * DAY_MS };
}

/** A range cut into equal lengths of time, so that meters and prices that report at different moments can be joined. */
export class Slots {
  readonly count: number;
  readonly ms: number;
  readonly bars: ReturnType<typeof barsFor>;
  private readonly origin: number;

  constructor(readonly range: Range) {
    this.ms = range.to - range.from > QUARTERS_UP_TO_MS ? HOUR_MS : HOUR_MS / 4;
    this.bars = barsFor(range.to - range.from);
    this.origin = new Date(range.from).setMinutes(0, 0, 0);
    this.count = Math.ceil((range.to - this.origin) / this.ms);
  }

  empty(): Float64Array {
    return new Float64Array(this.count);
  }

  /** Adds `perMs` for each millisecond between the two times that lies in the range, and returns their number. */
  spread(into: Float64Array, start: number, end: number, perMs: number): number {
    const [from, to] = [Math.max(start, this.range.from), Math.min(end, this.range.to)];
    for (let index = this.indexOf(from), at = from; at < to && perMs !== 0; index++) {
      const until = Math.min(to, this.origin + (index + 1) * this.ms);
      into[index]! += (until - at) * perMs;
      at = until;
    }
    return Math.max(0, to - from);
  }

  /** The slots of a part of the range that starts and ends with one, or with the range. */
  sum(values: Float64Array, { from, to }: Range = this.range): number {
    let sum = 0;
    for (let index = this.indexOf(from); index <= this.indexOf(to - 1); index++) sum += values[index]!;
    return sum;
  }

  private indexOf(time: number): number {
    return Math.floor((time - this.origin) / this.ms);
  }
}
