import type { Sample } from './sample.js';

// Markers closer than this belong to one stop.
const SHORTEST_RESTART_MS = 100;
const LONGEST_RESTART_MS = 15 * 60_000;

/** The sample that is in force. A null ends it. */
export class HeldValue {
  sample?: Sample;
  private stop?: { at: number; held: Sample };

  follow(next: Sample): void {
    this.sample = next.val === null ? this.afterNull(next) : next;
  }

  /**
   * With a block time set, a starting instance drops the value that should follow its marker. Without this, a switch
   * would be unknown from every restart until it is next used.
   */
  private afterNull({ ts, isMarker }: Sample): Sample | undefined {
    if (!isMarker) this.stop = undefined;
    else if (this.sample) this.stop = { at: ts, held: this.sample };
    const downMs = ts - (this.stop?.at ?? ts);
    return downMs >= SHORTEST_RESTART_MS && downMs <= LONGEST_RESTART_MS ? this.stop?.held : undefined;
  }
}
