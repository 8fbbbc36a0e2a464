import { Subject } from 'rxjs';

export interface StateChange {
  id: string;
  /** Null when the value was deleted or has expired. */
  state: ioBroker.State | null;
}

export interface ObjectChange {
  id: string;
  object: ioBroker.Object | null;
}

/** The adapter process that the server runs in. The entry point feeds the two subjects. */
export class IoBrokerHost {
  readonly stateChanges = new Subject<StateChange>();
  readonly objectChanges = new Subject<ObjectChange>();

  constructor(
    /** In extension mode this is web's. */
    readonly adapter: ioBroker.Adapter,
    /** This server's instance, such as `mcp.0`. */
    readonly namespace: string,
    /** The instance's own folder, which ioBroker's backups include. */
    readonly dataFolder: string,
    readonly controllerFolder: string,
  ) {}

  /** The adapter object, and so every subscription on it, is shared with web. */
  get isBorrowed(): boolean {
    return this.adapter.namespace !== this.namespace;
  }

  /** Matches every id. web drops `*` when the last browser that asked for it leaves, so there ours is spelt otherwise. */
  get everything(): string {
    return this.isBorrowed ? '**' : '*';
  }
}
