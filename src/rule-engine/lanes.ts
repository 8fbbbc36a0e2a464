import type { Memory, Run } from './memory.js';
import type { Step } from './program.js';

/** What these steps may set, in any branch. */
export function thingsIn(steps: Step[]): string[] {
  const found = new Set<string>();
  JSON.stringify(steps, (key, value: unknown) => {
    if (key === 'things') for (const thing of value as string[]) found.add(thing);
    return value;
  });
  return [...found];
}

/**
 * Ends the runs whose place a new one takes, and returns them. One that has switched something and has yet to switch it
 * back goes on, unless the new run sees to that.
 */
export function supersede(memory: Memory, run: Run, thingsOf: typeof thingsIn): Run[] {
  const seenTo = [...run.touched, ...thingsOf(run.todo)];
  const ended = memory.runs.filter((other) => {
    if (other === run || other.lane !== run.lane) return false;
    const owed = thingsOf(other.todo).filter((thing) => other.touched.includes(thing));
    return owed.every((thing) => seenTo.includes(thing));
  });
  run.touched = [...new Set([run, ...ended].flatMap(({ touched }) => touched))];
  memory.runs = memory.runs.filter((other) => !ended.includes(other));
  return ended;
}
