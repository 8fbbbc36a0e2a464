import type { Catalog } from '../../catalog/catalog.js';
import type { Entry } from '../../catalog/entry.js';
import type { Enums } from '../../catalog/enums.js';
import { isWithin, lastSegment, lineage } from '../../common/ids.js';
import { isRecord, textOf } from '../../common/json.js';
import { fold, translate } from '../../common/text.js';
import { inEachLanguage, type Key, type Wording, wording } from '../../i18n/wording.js';
import { holderOfCorrections } from './corrections.js';
import { drivenPurposeIn, type Purpose, purposeIn } from './vocabulary.js';

export interface Clue {
  purpose: Purpose;
  reason: Wording;
}

type Source = [foldedText: string, Key, shown: unknown];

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

  /** The owner put exactly this object in a room or function, gave it a name for voice assistants, or corrected it. */
  isSingledOut(id: string): boolean {
    if (this.enums.assignedTo(id, 'rooms').length + this.enums.assignedTo(id, 'functions').length > 0) return true;
    const entry = this.entry(id);
    return entry !== undefined && Boolean(entry.extra.smartName ?? holderOfCorrections([entry]));
  }

  /** The objects from a state up to the thing itself, nearest first. */
  pathOf(id: string): Entry[] {
    return lineage(id).flatMap((ancestor) => (isWithin(ancestor, this.unitId) ? (this.entry(ancestor) ?? []) : []));
  }

  /** What a plain switch, level or contact is for. What the owner declared outranks what a name suggests. */
  clueTo(state: Entry, wanted: (purpose: Purpose) => boolean = () => true): Clue | undefined {
    for (const [text, source, shown] of this.sourcesFor(state)) {
      const purpose = state.writable ? drivenPurposeIn(text) : purposeIn(text);
      if (!purpose || !wanted(purpose)) continue;
      return {
        purpose,
        reason: wording(source, { text: inEachLanguage((_, language) => translate(shown, language)) }),
      };
    }
    return undefined;
  }

  private *sourcesFor(state: Entry): Generator<Source> {
    const path = this.pathOf(state.id);
    for (const { extra } of path) {
      const type = isRecord(extra.smartName) ? textOf(extra.smartName.smartType) : '';
      if (type) yield [fold(type), 'clue.voiceType', type];
    }
    for (const id of lineage(state.id)) {
      for (const group of this.enums.assignedTo(id, 'functions'))
        yield [`${group.nameText} ${fold(lastSegment(group.id))}`, 'clue.function', group.name];
    }
    for (const entry of path) {
      // Adapters name states for what they do ("Light on/off", "Switch"), whatever is wired to them.
      if (entry !== state || !/^\|[^|]*\b(?:state|switch|on off)\b/.test(entry.nameText))
        yield [entry.nameText, 'clue.name', entry.name];
    }
    for (const { role } of path.slice(1)) yield [fold(role), 'clue.role', role];
    // Some adapters create no objects above their states, and put the owner's names in the id.
    const unnamed = lineage(state.id)
      .slice(1, -2)
      .filter((id) => !this.entry(id));
    for (const id of unnamed) yield [fold(lastSegment(id)), 'clue.id', id];
  }
}
