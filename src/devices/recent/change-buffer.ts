import { LIMITS } from '../../common/limits.js';

export interface RecordedChange {
  /** Rises with each record, so that a reader can go on exactly where it stopped. */
  seq: number;
  /** When this process learnt of it. `ts` is the writer's to choose. */
  seenAt: number;
  id: string;
  val: ioBroker.StateValue;
  previous?: ioBroker.StateValue;
  ts: number;
  ack: boolean;
  /** A command that the device has since acknowledged. */
  confirmed?: true;
  q?: number;
  from?: string;
  user?: string;
  c?: string;
}

interface Track {
  changes: RecordedChange[];
  /** The time of the newest change that this state's own later ones have pushed out. */
  lostUntil: number;
}

/**
 * The latest changes of each state. A state can push out only its own older changes until the buffer as a whole is
 * full; then the oldest of all goes.
 */
export class ChangeBuffer {
  private readonly tracks = new Map<string, Track>();
  private readonly order = new Set<RecordedChange>();

  constructor(
    private readonly perState: number,
    /** No change before this time is known, or not all of them. */
    public reachesBack: number,
    private readonly capacity: number = LIMITS.changesKept,
  ) {}

  latest(id: string): RecordedChange | undefined {
    return this.tracks.get(id)?.changes.at(-1);
  }

  add(change: RecordedChange): void {
    const track = this.tracks.get(change.id) ?? { changes: [], lostUntil: 0 };
    this.tracks.set(change.id, track);
    track.changes.push(change);
    this.order.add(change);
    if (track.changes.length > this.perState) track.lostUntil = this.drop(track).ts;
    if (this.order.size <= this.capacity) return;
    const [oldest] = this.order;
    this.reachesBack = Math.max(this.reachesBack, this.drop(this.tracks.get(oldest!.id)!).ts);
  }

  all(): Iterable<RecordedChange> {
    return this.order;
  }

  lostUntil(id: string): number {
    return this.tracks.get(id)?.lostUntil ?? 0;
  }

  private drop(track: Track): RecordedChange {
    const dropped = track.changes.shift()!;
    this.order.delete(dropped);
    if (track.changes.length === 0) this.tracks.delete(dropped.id);
    return dropped;
  }
}
