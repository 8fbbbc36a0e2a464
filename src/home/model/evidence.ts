import type { Catalog } from '../../catalog/catalog.js';
import type { Entry } from '../../catalog/entry.js';
import type { Enums } from '../../catalog/enums.js';
import { isWithin, lastSegment, lineage } from '../../common/ids.js';
import { isRecord, textOf } from '../../common/json.js';
import { fold } from '../../common/text.js';
import { type Purpose, purposeIn } from './vocabulary.js';

/** What the owner has said about one physical thing, by assigning and naming its objects. */
export class Evidence {
  constructor(
    private readonly catalog: Catalog,
    readonly enums: Enums,
    readonly unitId: string,
  ) {}

  entry(id: string): Entry | undefined {
    return this.catalog.get(id);
  }

  /** The owner put exactly this object in a room or function, or gave it a name for voice assistants. */
  isSingledOut(id: string): boolean {
    const assigned = [...this.enums.assignedTo(id, 'rooms'), ...this.enums.assignedTo(id, 'functions')];
    return assigned.length > 0 || Boolean(this.entry(id)?.extra.smartName);
  }

  /** The objects from a state up to the thing itself, nearest first. */
  pathOf(id: string): Entry[] {
    return lineage(id).flatMap((ancestor) => (isWithin(ancestor, this.unitId) ? (this.entry(ancestor) ?? []) : []));
  }

  /** What a plain switch, level or contact is for. What the owner declared outranks what a name suggests. */
  purposeOf(state: Entry): Purpose | undefined {
    const path = this.pathOf(state.id);
    const clues = [
      ...path.map(({ extra }) => (isRecord(extra.smartName) ? fold(textOf(extra.smartName.smartType)) : '')),
      ...lineage(state.id).map((id) =>
        this.enums
          .assignedTo(id, 'functions')
          .map((group) => `${group.nameText} ${fold(lastSegment(group.id))}`)
          .join(' '),
      ),
      ...path
        .slice(1)
        .map(({ role, extra }) => fold(`${role} ${textOf(extra.channelType).replace('SHUTTER_CONTACT', '')}`)),
      // Adapters name states for what they do ("Light on/off", "Switch"), whatever is wired to them.
      ...path
        .filter((entry) => entry !== state || !/^\|[^|]*\b(?:state|switch|on off)\b/.test(entry.nameText))
        .map(({ nameText }) => nameText),
    ];
    return clues.map(purposeIn).find(Boolean);
  }
}
