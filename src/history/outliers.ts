import { magnitudeOf, type Sample } from './sample.js';

/** By how much a step must exceed all earlier ones to be doubted, and for how many readings it is. */
const DOUBTFUL = 10;
const READINGS_HELD = 10;

/** Takes out a meter's readings that lie far above those before and after them. It holds a sample back until it knows. */
export class Outliers {
  readonly found: Sample[] = [];
  private held: Sample[] = [];
  private before?: number;
  private largestStep = 0;

  constructor(private readonly emit: (sample: Sample) => void) {}

  add(sample: Sample): void {
    const reading = magnitudeOf(sample.val);
    const { before = Infinity, held } = this;
    if (held.length === 0) {
      if (reading !== undefined && reading - before > DOUBTFUL * this.largestStep) held.push(sample);
      else this.accept(sample, reading);
    } else if (reading && this.refutes(reading, before, magnitudeOf(held[0]!.val)! - before)) {
      for (const doubted of held.splice(0)) {
        if (magnitudeOf(doubted.val)) this.found.push(doubted);
        else this.emit(doubted);
      }
      this.add(sample);
    } else if (held.push(sample) > READINGS_HELD || (reading ?? Infinity) < magnitudeOf(held[0]!.val)! / 2)
      this.release();
  }

  finish(): void {
    while (this.held.length > 0) this.release();
  }

  /** A counter that starts anew each day also falls back, but to about nothing. */
  private refutes(reading: number, before: number, rise: number): boolean {
    const isRestart = reading <= 2 * this.largestStep || before === 0;
    return reading >= before * 0.9999 && rise > DOUBTFUL * (reading - before) && (!isRestart || rise > 1000 * reading);
  }

  private release(): void {
    const [first, ...rest] = this.held;
    this.held = [];
    this.accept(first!, magnitudeOf(first!.val));
    for (const sample of rest) this.add(sample);
  }

  /** A 0 may be a dropout, and so is no measure for what follows. */
  private accept(sample: Sample, reading: number | undefined): void {
    this.emit(sample);
    if (reading === undefined || (reading === 0 && this.before !== undefined)) return;
    this.largestStep = Math.max(this.largestStep, reading - (this.before || reading));
    this.before = reading;
  }
}
