import type { Catalog } from '../catalog/catalog.js';
import { type Entry, membersOf } from '../catalog/entry.js';
import type { Enums } from '../catalog/enums.js';
import { isWithin, lineage, patternMatcher } from '../common/ids.js';

/** What a list needs to know of the objects. The settings page has its own copy of them. */
export type Objects = Pick<Catalog, 'get' | 'below' | 'all'>;
export type Assignments = Pick<Enums, 'assignedTo'>;

/** A setting's list of ids, patterns and enums. Each covers everything below it. */
export class IdList {
  readonly isEmpty: boolean;
  private readonly matchers: ((id: string) => boolean)[];
  private readonly enumMatchers: ((id: string) => boolean)[];
  private members?: Set<string>;

  constructor(
    items: string[],
    private readonly catalog: Objects,
    private readonly enums: Assignments,
  ) {
    // Case is forgiven, because a list that matched nothing would protect nothing. "hue.0.Lamp.*" means the lamp too.
    const patterns = items.flatMap((item) => [item.toLowerCase(), item.toLowerCase().replace(/\.\*$/, '')]);
    this.matchers = [...new Set(patterns)].map(patternMatcher);
    this.enumMatchers = patterns.filter((pattern) => pattern.startsWith('enum.')).map(patternMatcher);
    this.isEmpty = items.length === 0;
  }

  forgetMembers(): void {
    this.members = undefined;
  }

  /** What the listed enums hold. */
  get assigned(): Set<string> {
    return (this.members ??= this.findAssigned());
  }

  holds(id: string): boolean {
    const { assigned } = this;
    return lineage(id).some(
      (holder) => assigned.has(holder) || this.matchers.some((matches) => matches(holder.toLowerCase())),
    );
  }

  /** The objects that the list holds. An enum is not counted: an empty room protects nothing. */
  *covered(): Generator<Entry> {
    for (const entry of this.catalog.all()) if (entry.type !== 'enum' && this.holds(entry.id)) yield entry;
  }

  isListedEnum(id: string): boolean {
    return lineage(id.toLowerCase()).some((holder) => this.enumMatchers.some((matches) => matches(holder)));
  }

  private findAssigned(): Set<string> {
    const groups = this.catalog.below('enum').filter(({ id }) => this.isListedEnum(id));
    return new Set(groups.flatMap((group) => membersOf(group).map((member) => this.widened(member, group.id))));
  }

  /** People assign one channel and mean the device. That holds unless another of its parts is assigned elsewhere. */
  private widened(member: string, enumId: string): string {
    const holders = lineage(member).flatMap((id) => this.catalog.get(id) ?? []);
    const whole = holders.find(({ type }) => type === 'device') ?? holders.find(({ type }) => type === 'channel');
    if (!whole || whole.id === member) return member;
    const kind = enumId.split('.', 2).join('.');
    const isElsewhere = (id: string): boolean => {
      const groups = this.enums.assignedTo(id).filter((group) => isWithin(group.id, kind));
      return groups.length > 0 && !groups.some((group) => this.isListedEnum(group.id));
    };
    return [whole, ...this.catalog.below(whole.id)].some(({ id }) => isElsewhere(id)) ? member : whole.id;
  }
}
