import type { Range } from '../common/range.js';
import { HOUR_MS, localTime } from '../common/time.js';
import { rounded } from './sample.js';

interface EpisodeView {
  from: string;
  /** Absent while it lasts at the end of the range. */
  to?: string;
  hours: number;
}

export interface EpisodesView {
  /** What was counted, such as "open" or "above 25". */
  of: string;
  count: number;
  longest?: EpisodeView;
  last?: EpisodeView;
}

/** The separate times in which something held. A time without a known value does not part one in two. */
export class Episodes {
  private count = 0;
  private isRunning = false;
  private longest?: Range;
  private last?: Range;

  /** `since` is when it began, which may be before the range. */
  extend(since: number, to: number): void {
    if (!this.isRunning) {
      this.count++;
      this.last = { from: since, to };
    }
    const last = this.last!;
    this.isRunning = true;
    last.to = to;
    if (!this.longest || to - last.from > this.longest.to - this.longest.from) this.longest = last;
  }

  end(): void {
    this.isRunning = false;
  }

  view(of: string, range: Range): EpisodesView {
    const viewOf = ({ from, to }: Range): EpisodeView => ({
      from: localTime(from),
      to: to < range.to || !this.isRunning ? localTime(to) : undefined,
      hours: rounded((to - from) / HOUR_MS),
    });
    const { count, longest, last } = this;
    return { of, count, longest: longest && viewOf(longest), last: last && viewOf(last) };
  }
}
