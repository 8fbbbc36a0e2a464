const MOST_REPETITIONS = 320;
const FEWEST_REPETITIONS = 5;
const BUDGET_MS = 8000;

export function percentile(samples: number[], share: number): number {
  return samples.toSorted((a, b) => a - b)[Math.min(samples.length - 1, Math.floor(samples.length * share))]!;
}

export type Timing = [median: number, p95: number];

export function timingOf(samples: number[]): Timing {
  return [percentile(samples, 0.5), percentile(samples, 0.95)];
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/**
 * The times of each subject. They take turns, so that a machine whose speed drifts slows all of them alike.
 * `work` gets a new number each time, from which it makes another query.
 */
export async function timings<Subject>(
  subjects: Subject[],
  work: (subject: Subject, repetition: number) => Promise<unknown>,
  fewest: number = FEWEST_REPETITIONS,
): Promise<Timing[]> {
  const runs = subjects.map((subject) => ({ subject, samples: [] as number[], spent: 0 }));
  for (let repetition = 0; repetition < MOST_REPETITIONS; repetition++) {
    for (const run of runs.filter(({ spent }) => repetition < fewest || spent < BUDGET_MS)) {
      const time = await timed(() => work(run.subject, repetition));
      run.samples.push(time);
      run.spent += time;
    }
  }
  return runs.map(({ samples }) => timingOf(samples));
}
