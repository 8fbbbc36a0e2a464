const MOST_REPETITIONS = 200;
const FEWEST_REPETITIONS = 5;
const BUDGET_MS = 2500;

export function percentile(samples: number[], share: number): number {
  return samples.toSorted((a, b) => a - b)[Math.min(samples.length - 1, Math.floor(samples.length * share))]!;
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** `work` gets a new number each time, from which it makes another query. */
export async function medianTime(work: (repetition: number) => Promise<unknown>): Promise<number> {
  const samples: number[] = [];
  const until = performance.now() + BUDGET_MS;
  while (samples.length < FEWEST_REPETITIONS || (samples.length < MOST_REPETITIONS && performance.now() < until)) {
    samples.push(await timed(() => work(samples.length)));
  }
  return percentile(samples, 0.5);
}
