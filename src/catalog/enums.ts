import { Injectable } from '@nestjs/common';
import { Failure } from '../common/failure.js';
import { isWithin, lastSegment, lineage, parentId } from '../common/ids.js';
import { fold, quote, translationsOf } from '../common/text.js';
import { Catalog } from './catalog.js';
import { type Entry, membersOf, nameOf } from './entry.js';

export type EnumKind = 'rooms' | 'functions';
export type Visibility = (entry: Entry) => boolean;

const CHOICES_SHOWN = 50;
const ARTICLE = /^(?:the|der|die|das|dem|den|im|in der|in the) /;

/** Rooms and functions: what they hold, and which one a person means. */
@Injectable()
export class Enums {
  private byMember?: Map<string, Entry[]>;
  private byName?: Map<string, Entry[]>;

  constructor(private readonly catalog: Catalog) {
    catalog.changes.subscribe(({ id }) => {
      if (id.startsWith('enum.')) this.byMember = this.byName = undefined;
    });
  }

  list(kind: EnumKind): Entry[] {
    return this.catalog.below(`enum.${kind}`).filter((entry) => entry.type === 'enum');
  }

  /** The enums that name exactly this id as a member. */
  assignedTo(id: string, kind?: EnumKind): Entry[] {
    const enums = this.memberIndex().get(id) ?? [];
    return kind ? enums.filter((entry) => entry.id.startsWith(`enum.${kind}.`)) : enums;
  }

  /** The assignment closest to the id: a channel's own room outranks its device's. */
  nearest(id: string, kind: EnumKind): Entry[] {
    for (const holder of lineage(id)) {
      const enums = this.assignedTo(holder, kind);
      if (enums.length > 0) return enums;
    }
    return [];
  }

  /** Whether the id, or something above it, is in this enum or in one nested in it. */
  holds(enumId: string, id: string): boolean {
    return lineage(id).some((holder) => this.assignedTo(holder).some((entry) => isWithin(entry.id, enumId)));
  }

  /** The name, with its parent's where two share it ("Bad (Obergeschoss)"), so that `resolve` accepts it back. */
  label(entry: Entry, language: string): string {
    const name = nameOf(entry, language);
    const kind = entry.id.split('.', 2).join('.');
    const twins = (this.nameIndex().get(fold(name)) ?? []).filter(
      (other) => other.id !== entry.id && isWithin(other.id, kind),
    );
    if (twins.length === 0) return name;
    const parent = this.catalog.get(parentId(entry.id));
    const toldApartByParent = parent && twins.every((twin) => parentId(twin.id) !== parent.id);
    return `${name} (${toldApartByParent ? nameOf(parent, language) : entry.id})`;
  }

  /** Every enum that the text names exactly, by id or in any language. */
  named(kind: EnumKind, text: string, visible: Visibility): Entry[] {
    const all = this.list(kind).filter(visible);
    const wanted = fold(text);
    const bare = wanted.replace(ARTICLE, '');
    const rules: Visibility[] = [
      (entry): boolean => entry.id === text.trim(),
      (entry): boolean => entry.nameText.includes(`|${wanted}|`),
      (entry): boolean => entry.idText === wanted || this.qualifiedNames(entry).includes(wanted),
      (entry): boolean => entry.nameText.includes(`|${bare}|`) || fold(lastSegment(entry.id)) === bare,
    ];
    const rule = wanted ? rules.find((fits) => all.some(fits)) : undefined;
    return rule ? all.filter(rule) : [];
  }

  resolve(kind: EnumKind, text: string, visible: Visibility): Entry {
    const found = this.named(kind, text, visible);
    if (found.length === 1) return found[0]!;
    const noun = kind.slice(0, -1);
    const shown = (found.length > 0 ? found : this.list(kind).filter(visible)).slice(0, CHOICES_SHOWN);
    const details = { candidates: shown.map((entry) => this.label(entry, this.catalog.language)) };
    throw found.length > 0
      ? new Failure('ambiguous', `${quote(text)} fits several ${kind}.`, 'Pass one of the candidates.', details)
      : new Failure(
          'not_found',
          `There is no ${noun} ${quote(text)}.`,
          `Pass one of the candidates, or see list_${kind}.`,
          details,
        );
  }

  private qualifiedNames(entry: Entry): string[] {
    const qualifiers = [entry.id, ...translationsOf(this.catalog.get(parentId(entry.id))?.name)];
    return translationsOf(entry.name).flatMap((name) =>
      qualifiers.flatMap((qualifier) => [fold(`${name} ${qualifier}`), fold(`${qualifier} ${name}`)]),
    );
  }

  private memberIndex(): Map<string, Entry[]> {
    return (this.byMember ??= this.indexBy(membersOf));
  }

  private nameIndex(): Map<string, Entry[]> {
    return (this.byName ??= this.indexBy((entry) => entry.nameText.split('|').filter(Boolean)));
  }

  private indexBy(keysOf: (entry: Entry) => string[]): Map<string, Entry[]> {
    const index = new Map<string, Entry[]>();
    for (const entry of this.catalog.below('enum')) {
      for (const key of new Set(keysOf(entry))) index.set(key, [...(index.get(key) ?? []), entry]);
    }
    return index;
  }
}
