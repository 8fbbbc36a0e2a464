import type { Range } from '../common/range.js';
import { HOUR_MS, localTime } from '../common/time.js';
import { rounded } from './sample.js';

interface EpisodeView {
  from: string;
  /** Absent while it lasts at the end of the range. */
  to?: string;
  hours: number;
  /** It held already at the earliest value that was read. */
  atLeast?: true;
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
  private unknownStart?: Range;
  private longest?: Range;
  private last?: Range;

  /** `since` is when it began, which may be before the range, or else when it was first seen. */
  extend(since: number, to: number, isStartKnown: boolean): void {
    if (!this.isRunning) {
      this.count++;
      this.last = { from: since, to };
      if (!isStartKnown) this.unknownStart = this.last;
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
    const viewOf = (episode: Range): EpisodeView => ({
      from: localTime(episode.from),
      to: episode.to < range.to || !this.isRunning ? localTime(episode.to) : undefined,
      hours: rounded((episode.to - episode.from) / HOUR_MS),
      atLeast: episode === this.unknownStart || undefined,
    });
    const { count, longest, last } = this;
    return { of, count, longest: longest && viewOf(longest), last: last && viewOf(last) };
  }
}
