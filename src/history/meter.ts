/** Turns the readings of a counter into what was used, without the jumps that are no use. */
export class Meter {
  private last?: number;
  /** The reading before a fall that may yet prove to be a dropout. */
  private beforeFall?: number;
  private largestStep = 0;
  private lastFallAt?: number;
  private resetCount = 0;

  /** Resets are counted after `since`. Earlier readings only teach it the meter's pace. */
  constructor(private readonly since: number) {}

  get resets(): number {
    return this.resetCount + (this.beforeFall !== undefined && this.fellInRange() ? 1 : 0);
  }

  /** What was used since the reading before. */
  advance(reading: number, ts: number): number {
    const last = (this.last ??= reading);
    if (reading === last) return 0;
    return reading > last ? this.rise(last, reading) : this.fall(last, reading, ts);
  }

  private rise(last: number, reading: number): number {
    const { beforeFall = Infinity } = this;
    // Devices report 0 while they start, and then their old reading again.
    const wasDropout = reading >= beforeFall && !this.isUsualStep(reading - last);
    if (!wasDropout) this.resetCount = this.resets;
    const used = reading - (wasDropout ? beforeFall : last);
    this.last = reading;
    this.beforeFall = undefined;
    this.largestStep = Math.max(this.largestStep, used);
    return used;
  }

  private fall(last: number, reading: number, ts: number): number {
    const isJitter = reading > last * 0.9 && (this.isUsualStep(last - reading) || reading > last * 0.9999);
    if (isJitter) return 0;
    this.beforeFall ??= last;
    this.lastFallAt = ts;
    this.last = reading;
    // A counter that was reset has counted up from zero. A new meter starts anywhere.
    return reading > 0 && this.isUsualStep(reading) ? reading : 0;
  }

  private isUsualStep(amount: number): boolean {
    return amount <= 2 * this.largestStep;
  }

  private fellInRange(): boolean {
    return this.lastFallAt !== undefined && this.lastFallAt > this.since;
  }
}
