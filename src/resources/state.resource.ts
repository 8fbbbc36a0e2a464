import {
  defer,
  distinctUntilChanged,
  EMPTY,
  filter,
  finalize,
  map,
  merge,
  type Observable,
  share,
  startWith,
  switchMap,
} from 'rxjs';
import { Access } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { ReadGate } from '../access/read-gate.js';
import { Catalog } from '../catalog/catalog.js';
import { Failure } from '../common/failure.js';
import { StateFeed } from '../iobroker/state-feed.js';
import { Resource, type ResourceHandler, type Watch } from '../mcp/resources/resource.js';
import { Suggestions } from '../search/suggestions.js';
import { presentState } from '../states/present-state.js';
import { StateValues } from '../states/state-values.js';

interface StateBody {
  id: string;
  val: ioBroker.StateValue;
  ts: number;
  lc: number;
  q: number;
}

@Resource({
  scheme: 'iobstate',
  variable: 'id',
  name: 'state',
  title: 'State',
  description: "A state's value as {id, val, ack, ts, lc, q}. Subscribe to hear of changes.",
})
export class StateResource implements ResourceHandler {
  private readonly followed = new Map<string, Observable<unknown>>();

  constructor(
    private readonly catalog: Catalog,
    private readonly access: Access,
    private readonly readGate: ReadGate,
    private readonly values: StateValues,
    private readonly feed: StateFeed,
    private readonly suggestions: Suggestions,
  ) {}

  complete(caller: Caller, typed: string): Promise<string[]> {
    return this.suggestions.ids(caller, typed, 'state');
  }

  async read(caller: Caller, path: string): Promise<StateBody> {
    const entry = this.readGate.readableState(caller, path);
    const reading = (await this.values.read(caller, [entry])).get(entry.id);
    if (reading instanceof Failure) throw reading;
    const { id, value, ...rest } = presentState(entry, reading);
    return { id, val: value, lc: 0, q: 0, ...rest };
  }

  watch(caller: Caller, path: string): Watch {
    const { id } = this.readGate.readableState(caller, path);
    const isReadable = (): boolean => {
      const entry = this.catalog.get(id);
      return !entry || this.access.canReadState(caller, entry);
    };
    const changes = defer(() => this.followed.get(id) ?? this.follow(id)).pipe(filter(isReadable));
    return { changes, flowing: () => this.feed.flowing() };
  }

  async changedAt(caller: Caller, path: string): Promise<number> {
    // A value that was deleted or has expired leaves no time behind.
    return (await this.read(caller, path)).ts || Infinity;
  }

  /** Once for all who watch the state, so that a change costs each of them no more than the check of their rights. */
  private follow(id: string): Observable<unknown> {
    const redefined = this.catalog.changesOf(id);
    const values = redefined.pipe(
      startWith(undefined),
      map(() => this.catalog.get(id)?.alias?.readId ?? id),
      distinctUntilChanged(),
      switchMap((sourceId) => (sourceId ? this.feed.of(sourceId) : EMPTY)),
    );
    const retargeted = redefined.pipe(filter(({ before, after }) => Boolean(before?.alias ?? after?.alias)));
    const changes = merge(values, retargeted).pipe(
      finalize(() => this.followed.delete(id)),
      share(),
    );
    this.followed.set(id, changes);
    return changes;
  }
}
