import { Injectable } from '@nestjs/common';
import { Catalog } from '../catalog/catalog.js';
import type { Entry } from '../catalog/entry.js';
import { type EnumKind, Enums, type Visibility } from '../catalog/enums.js';
import { NearIds } from '../catalog/near-ids.js';
import { Failure } from '../common/failure.js';
import { percentDecode, quote } from '../common/text.js';
import { Access, forbidden } from './access.js';
import type { Caller } from './caller.js';

/** Turns what a caller typed into entries that they may know of. Anything else looks as if it did not exist. */
@Injectable()
export class ReadGate {
  constructor(
    private readonly catalog: Catalog,
    private readonly enums: Enums,
    private readonly nearIds: NearIds,
    private readonly access: Access,
  ) {}

  /** Takes the id as stored, with stray spaces, percent-encoded, or as a resource URI. */
  find(caller: Caller, typed: string): Entry | undefined {
    const bare = typed.trim().replace(/^iob(?:state|object):\/\//i, '');
    const entry =
      this.catalog.get(typed) ?? this.catalog.get(bare) ?? this.catalog.get(percentDecode(bare).normalize());
    return entry && this.knows(caller, entry) ? entry : undefined;
  }

  object(caller: Caller, typed: string): Entry {
    const entry = this.find(caller, typed);
    if (!entry) throw this.notFound(typed, 'object', this.access.listable(caller));
    if (!this.access.canSee(caller, entry)) throw forbidden(caller, `read the object ${entry.id}`);
    return entry;
  }

  /** A state that the caller knows of, whether or not they may read its value. */
  state(caller: Caller, typed: string, suggest: boolean = true): Entry {
    const entry = this.find(caller, typed);
    if (entry?.type === 'state') return entry;
    const listable = this.access.listable(caller);
    const isState: Visibility = (other) => other.type === 'state' && listable(other);
    if (!entry) throw this.notFound(typed, 'state', suggest ? isState : undefined);
    const near = this.catalog.below(entry.id).filter(isState).slice(0, 20);
    throw new Failure('not_found', `${entry.id} is a ${entry.type}, not a state.`, 'Use one of the states below it.', {
      near: near.map(({ id }) => id),
    });
  }

  readableState(caller: Caller, typed: string, suggest: boolean = true): Entry {
    const entry = this.state(caller, typed, suggest);
    if (!this.access.canReadState(caller, entry)) throw forbidden(caller, `read ${entry.id}`);
    return entry;
  }

  statesMatching(caller: Caller, pattern: string): Entry[] {
    this.access.require(caller, 'state.list', 'list states');
    return this.catalog
      .matching(pattern.trim())
      .filter((entry) => entry.type === 'state' && this.access.canReadState(caller, entry));
  }

  below(caller: Caller, id: string, type?: string): Entry[] {
    const listable = this.access.listable(caller);
    return this.catalog.below(id).filter((entry) => (!type || entry.type === type) && listable(entry));
  }

  enum(caller: Caller, kind: EnumKind, typed: string): Entry {
    return this.enums.resolve(kind, typed, (entry) => this.access.canSee(caller, entry));
  }

  private knows(caller: Caller, entry: Entry): boolean {
    return this.access.canSee(caller, entry) || (entry.type === 'state' && this.access.canReadState(caller, entry));
  }

  private notFound(typed: string, noun: string, suggestible: Visibility | undefined): Failure {
    const near = suggestible ? this.nearIds.of(typed.trim(), suggestible) : [];
    const hint = near.length > 0 ? `Did you mean ${near.join(', ')}?` : 'Find the id with search_objects.';
    return new Failure('not_found', `There is no ${noun} ${quote(typed)}.`, hint, { near });
  }
}
