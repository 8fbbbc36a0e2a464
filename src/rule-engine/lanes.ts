import type { Memory, Run } from './memory.js';

/**
 * Ends the runs whose place a new one takes, and returns them. One that has switched something and has yet to switch it
 * back goes on, unless the new run sees to that.
 */
export function supersede(memory: Memory, run: Run): Run[] {
  // What a run may still set, in any branch.
  const ahead = ({ todo }: Run): string[] => {
    const found: string[] = [];
    JSON.stringify(todo, (key, value: unknown) => {
      if (key === 'things') found.push(...(value as string[]));
      return value;
    });
    return found;
  };
  const seenTo = [...run.touched, ...ahead(run)];
  const ended = memory.runs.filter((other) => {
    if (other === run || other.lane !== run.lane) return false;
    const owed = ahead(other).filter((thing) => other.touched.includes(thing));
    return owed.every((thing) => seenTo.includes(thing));
  });
  run.touched = [...new Set([run, ...ended].flatMap(({ touched }) => touched))];
  memory.runs = memory.runs.filter((other) => !ended.includes(other));
  return ended;
}
