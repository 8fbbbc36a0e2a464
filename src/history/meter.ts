import { HOUR_MS } from '../common/time.js';
import { kilowattHoursPer } from './energy-units.js';

/** Where counters start again: Homematic's in Wh and kWh, 16 and 32 bits, and a dial of five or six digits. */
const WRAPS = [838_860.7, 838.8607, 2 ** 16, 2 ** 32, 1e5, 1e6];
const BIG_HOUSE_KW = 100;
const POWER_STATION_KW = 10_000;

export interface Dial {
  unit?: string;
  /** The object's own maximum. */
  max?: number;
}

/** Turns the readings of a counter into what was used, without the jumps that are no use. */
export class Meter {
  private last?: number;
  private lastAt = 0;
  /** The reading before a fall that may yet prove to be a dropout. */
  private beforeFall?: number;
  private largestStep = 0;
  private largestRate = 0;
  private lastFallAt?: number;
  private resetCount = 0;
  private readonly kilowattHours?: number;

  /** Resets are counted after `since`. Earlier readings only teach it the meter's pace. */
  constructor(
    private readonly since: number,
    private readonly dial: Dial = {},
  ) {
    this.kilowattHours = kilowattHoursPer(dial.unit);
  }

  get resets(): number {
    return this.resetCount + (this.beforeFall !== undefined && this.fellInRange() ? 1 : 0);
  }

  /** What was used since the reading before. */
  advance(reading: number, ts: number): number {
    const last = (this.last ??= reading);
    const used = reading === last ? 0 : reading > last ? this.rise(last, reading, ts) : this.fall(last, reading, ts);
    this.lastAt = ts;
    return used;
  }

  private rise(last: number, reading: number, ts: number): number {
    const { beforeFall = Infinity } = this;
    // Devices report 0 while they start, and then their old reading again.
    const wasDropout = reading >= beforeFall && !this.isUsualStep(reading - last);
    const wrapped = last === 0 && !wasDropout ? this.usedAcrossWrap(beforeFall, reading) : undefined;
    if (!wasDropout && wrapped === undefined) this.resetCount = this.resets;
    const used = wrapped ?? reading - (wasDropout ? beforeFall : last);
    const hours = Math.max(0.25, (ts - this.lastAt) / HOUR_MS);
    this.last = reading;
    this.beforeFall = undefined;
    if (!wasDropout && this.isImpossible(used, hours, last)) {
      if (ts > this.since) this.resetCount++;
      return 0;
    }
    this.largestStep = Math.max(this.largestStep, used);
    this.largestRate = Math.max(this.largestRate, used / hours);
    return used;
  }

  private fall(last: number, reading: number, ts: number): number {
    const isJitter = reading > last * 0.9 && (this.isUsualStep(last - reading) || reading > last * 0.9999);
    if (isJitter) return 0;
    this.last = reading;
    const wrapped = reading > 0 ? this.usedAcrossWrap(last, reading) : undefined;
    if (wrapped !== undefined) return wrapped;
    this.beforeFall ??= last;
    this.lastFallAt = ts;
    // A counter that was reset has counted up from zero. A new meter starts anywhere.
    return reading > 0 && this.isUsualStep(reading) ? reading : 0;
  }

  private usedAcrossWrap(last: number, reading: number): number | undefined {
    const ends = [this.dial.max ?? 0, ...WRAPS].filter((end) => end >= last);
    const isNear = (end: number): boolean =>
      this.isUsualStep(end - last + reading) || end - last + reading < end * (this.largestStep > 0 ? 0.002 : 0.01);
    const end = ends.find(isNear);
    return end === undefined ? undefined : end - last + reading;
  }

  /** Another meter with a higher reading, or the first true reading after the 0 that a new state starts with. */
  private isImpossible(step: number, hours: number, last: number): boolean {
    const hasPace = this.largestStep > 0;
    if (!this.kilowattHours) return hasPace && step > 1e5 * this.largestStep && step / hours > 1e5 * this.largestRate;
    const kilowatts = (step * this.kilowattHours) / hours;
    const isOutOfPace = hasPace ? step / hours > 1000 * this.largestRate : last === 0;
    return kilowatts > (isOutOfPace ? BIG_HOUSE_KW : hasPace ? Infinity : POWER_STATION_KW);
  }

  private isUsualStep(amount: number): boolean {
    return amount <= 2 * this.largestStep;
  }

  private fellInRange(): boolean {
    return this.lastFallAt !== undefined && this.lastFallAt > this.since;
  }
}
