import { Injectable } from '@nestjs/common';
import { Catalog } from '../catalog/catalog.js';
import { type AliasLink, type Entry, membersOf } from '../catalog/entry.js';
import { targetOf, valueForTarget } from '../catalog/values/alias.js';
import { attempt } from '../common/failure.js';
import { textOf } from '../common/json.js';
import { memoized } from '../common/memoized.js';
import { quotedIds } from './ids-in-text.js';
import type { PossibleValue, Reference } from './reference.js';
import { isRule } from './rule-references.js';
import { sceneReferences } from './scene-references.js';
import { scriptReferences } from './script-references.js';

/** A reference, with the object that holds it. */
export interface Referrer extends Reference {
  holder: Entry;
}

// An entry is replaced whenever its object changes, so what was read from a script can be kept with it.
const parsedScripts = new WeakMap<Entry, Reference[]>();
const quotedInScripts = new WeakMap<Entry, string[]>();

/** The one finder of who refers to an id. It knows nothing of rights. */
@Injectable()
export class References {
  private referrers?: Map<string, Referrer[]>;

  constructor(private readonly catalog: Catalog) {
    catalog.changes.subscribe(({ id }) => {
      if (/^(?:alias|scene|script|enum)\./.test(id)) this.referrers = undefined;
    });
  }

  in(holder: Entry): Reference[] {
    if (holder.alias) return this.inAlias(holder, holder.alias);
    if (holder.type === 'script') return memoized(parsedScripts, holder, scriptReferences);
    if (holder.type === 'enum') return membersOf(holder).map((id) => ({ id, use: 'member' }));
    return holder.extra.sceneMembers ? sceneReferences(this.catalog, holder) : [];
  }

  /** Every id that reading the object would show, also in a comment. It parses no script. */
  namedBy(holder: Entry): string[] {
    if (holder.type === 'script')
      return memoized(quotedInScripts, holder, ({ extra }) => quotedIds(textOf(extra.source)));
    return this.in(holder).flatMap(({ id }) => id || []);
  }

  /** The aliases, scenes and rules that name this id. What a script written by hand reacts to is not known. */
  to(id: string): Referrer[] {
    this.referrers ??= Map.groupBy(
      [
        ...this.catalog.below('alias'),
        ...this.catalog.below('scene'),
        ...this.catalog.below('script').filter(isRule),
      ].flatMap((holder) => this.in(holder).map((reference) => ({ ...reference, holder }))),
      (referrer) => referrer.id,
    );
    return (id && this.referrers.get(id)) || [];
  }

  aliasesOf(id: string): Entry[] {
    return this.to(id).flatMap(({ holder }) => (holder.alias ? holder : []));
  }

  /** The controller passes a write on even where the alias says that it takes none. */
  private inAlias(alias: Entry, { readId, writeId }: AliasLink): Reference[] {
    const valuesFor = (input: PossibleValue): PossibleValue[] => {
      const value =
        input === undefined
          ? input
          : attempt(() => valueForTarget(alias, targetOf(this.catalog, alias, 'write'), input));
      return [typeof value === 'object' ? undefined : (value as PossibleValue)];
    };
    return [
      { id: readId, use: 'reads' },
      { id: writeId, use: 'writes', valuesFor },
    ];
  }
}
