import { Injectable } from '@nestjs/common';
import { Catalog } from '../catalog/catalog.js';
import { Enums } from '../catalog/enums.js';
import { isRecord, mapValues } from '../common/json.js';
import { idsIn } from '../references/ids-in-text.js';
import { References } from '../references/references.js';
import { Settings } from '../settings/settings.js';
import { IdList } from './id-list.js';
import { MASK } from './secrets.js';

export const LISTS = ['hidden', 'readOnly', 'guarded'] as const;
type ListName = (typeof LISTS)[number];

/** The owner's lists of what is hidden, read-only and guarded. They hold for every caller. */
@Injectable()
export class Policy {
  readonly hidesAnything: boolean;
  private readonly idLists: Record<ListName, IdList>;
  private readonly hiddenIds = new Map<string, boolean>();

  constructor(
    private readonly catalog: Catalog,
    enums: Enums,
    private readonly references: References,
    settings: Settings,
  ) {
    const listOf = (name: ListName): IdList => new IdList(settings[name], catalog, enums);
    this.idLists = { hidden: listOf('hidden'), readOnly: listOf('readOnly'), guarded: listOf('guarded') };
    this.hidesAnything = settings.hidden.length > 0;
    catalog.changes.subscribe(({ id, after }) => {
      if (after?.type !== 'state') for (const list of LISTS) this.idLists[list].forgetMembers();
      if (after?.type !== 'state' || /^(?:alias|enum|scene|script)\./.test(id)) this.hiddenIds.clear();
    });
  }

  /** An alias, a scene or a script that names a hidden state would give it away, so it is hidden too. */
  isHidden(id: string): boolean {
    if (!this.hidesAnything) return false;
    const entry = this.catalog.get(id);
    if (!entry) return this.lists('hidden', id);
    let hidden = this.hiddenIds.get(id);
    if (hidden === undefined) {
      // Set first, so that scenes which contain each other come to an end.
      this.hiddenIds.set(id, false);
      const named = entry.type === 'enum' ? [] : this.references.namedBy(entry);
      hidden = this.lists('hidden', id) || named.some((other) => !other.startsWith('enum.') && this.isHidden(other));
      this.hiddenIds.set(id, hidden);
    }
    return hidden;
  }

  /** Whether the list names the id, or an alias that stands for it. */
  lists(list: ListName, id: string): boolean {
    const idList = this.idLists[list];
    return (
      !idList.isEmpty && (idList.holds(id) || this.references.aliasesOf(id).some((alias) => idList.holds(alias.id)))
    );
  }

  /** Changing the members of such an enum would change what the lists mean. */
  dependsOn(id: string): boolean {
    return Object.values(this.idLists).some((list) => list.isListedEnum(id));
  }

  /** An id that a list covers here and would not in `later`. Only what is covered by way of another object can drop out. */
  lostIn(later: Policy): string | undefined {
    const targets = this.catalog.below('alias').flatMap((alias) => this.references.namedBy(alias));
    return LISTS.flatMap((list) =>
      [...this.idLists[list].assigned, ...targets].filter((id) => this.lists(list, id) && !later.lists(list, id)),
    )[0];
  }

  mentionsHidden(text: string): boolean {
    if (this.hidesAnything) for (const id of idsIn(this.catalog, text)) if (this.isHidden(id)) return true;
    return false;
  }

  /** Masks each text in an object that names something hidden, as a secret is masked. */
  scrub<T>(value: T): T {
    if (!this.hidesAnything) return value;
    if (typeof value === 'string') return this.mentionsHidden(value) ? (MASK as T) : value;
    if (Array.isArray(value)) return value.map((item: unknown) => this.scrub(item)) as T;
    if (!isRecord(value)) return value;
    return Object.keys(value).some((key) => this.mentionsHidden(key))
      ? (MASK as T)
      : (mapValues(value, (child) => this.scrub(child)) as T);
  }
}
