import type { Range } from '../common/range.js';

/** The times for which a course is not simply what was measured. They may overlap. */
export interface Doubts {
  unknown: Range[];
  /** Between two readings that lie further apart than a bar is long. */
  estimated: Range[];
}

/** For times that come in order. */
export function extend(times: Range[], from: number, to: number): void {
  const previous = times.at(-1);
  if (previous?.to === from) previous.to = to;
  else if (from < to) times.push({ from, to });
}

/** How much of a range lies in any of these times, from 0 to 1. */
export function shareIn(times: Range[], range: Range): number {
  const within = times.filter(({ from, to }) => from < range.to && to > range.from);
  let [ms, reached] = [0, range.from];
  for (const { from, to } of within.sort((one, other) => one.from - other.from)) {
    const end = Math.max(reached, Math.min(to, range.to));
    ms += end - Math.max(from, reached);
    reached = end;
  }
  return ms / (range.to - range.from);
}
