import { Injectable } from '@nestjs/common';
import { Access, forbidden } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { Policy } from '../access/policy.js';
import { maskValue } from '../access/secrets.js';
import { Catalog } from '../catalog/catalog.js';
import type { Entry } from '../catalog/entry.js';
import { targetOf, valueThrough } from '../catalog/values/alias.js';
import { attempt, Failure } from '../common/failure.js';
import { StatesDb } from '../iobroker/states-db.js';

/** Undefined for a state that holds no value yet. */
export type Reading = ioBroker.State | undefined | Failure;

/** Values as one caller may see them: rights checked, aliases followed, secrets masked. */
@Injectable()
export class StateValues {
  constructor(
    private readonly catalog: Catalog,
    private readonly access: Access,
    private readonly policy: Policy,
    private readonly db: StatesDb,
  ) {}

  /** One round trip, however many entries. */
  async read(caller: Caller, entries: readonly Entry[]): Promise<Map<string, Reading>> {
    const sources = entries.map((entry) => [entry, attempt(() => this.sourceOf(caller, entry))] as const);
    const stored = await this.db.getMany(
      sources.flatMap(([, source]) => (source instanceof Failure ? [] : [source.id])),
    );
    return new Map(
      sources.map(([entry, source]) => [
        entry.id,
        source instanceof Failure ? source : attempt(() => this.seenThrough(entry, source, stored.get(source.id))),
      ]),
    );
  }

  /** Only the states that have a value which the caller may read. */
  async readKnown(caller: Caller, entries: readonly Entry[]): Promise<Map<string, ioBroker.State>> {
    const known = new Map<string, ioBroker.State>();
    for (const [id, reading] of await this.read(caller, entries)) {
      if (reading && !(reading instanceof Failure)) known.set(id, reading);
    }
    return known;
  }

  async readIds(caller: Caller, ids: readonly string[]): Promise<Map<string, ioBroker.State>> {
    return this.readKnown(
      caller,
      ids.flatMap((id) => this.catalog.get(id) ?? []),
    );
  }

  sourceOf(caller: Caller, entry: Entry): Entry {
    if (!this.access.canReadState(caller, entry)) throw forbidden(caller, `read ${entry.id}`);
    return targetOf(this.catalog, entry, 'read');
  }

  seenThrough(entry: Entry, source: Entry, state: ioBroker.State | undefined): ioBroker.State | undefined {
    if (!state) return undefined;
    // Masked before the formula runs, or an alias could spell a secret out.
    const val = valueThrough(entry, source, maskValue(source, state.val));
    return {
      ...state,
      c: state.c && this.policy.isHidden(state.c) ? undefined : state.c,
      val: entry === source ? val : maskValue(entry, val),
    };
  }
}
