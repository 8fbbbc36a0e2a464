import type { Catalog } from '../../catalog/catalog.js';
import type { Entry } from '../../catalog/entry.js';
import type { Enums, Visibility } from '../../catalog/enums.js';
import { isWithin, lineage } from '../../common/ids.js';
import { fold } from '../../common/text.js';
import { isOneTypoAway } from '../../common/typos.js';
import { EVERYWHERE, INDOORS, isOutdoors, OUTDOORS, synonymsOf } from './places.js';

const PREPOSITION = /^(?:(?:im|in|ins|auf|on|the|der|dem|die|das) )+/;
export const LIST_SEPARATOR = /\s*(?:[,;&+]|\b(?:und|and)\b)\s*/i;

/** One or more rooms or floors. */
export interface Area {
  /** Undefined for the whole home, which also holds what is in no room. */
  holds?: (roomId: string) => boolean;
  /** Set where it is exactly one room or floor. */
  id?: string;
  isGuess?: true;
}

/** What one caller's words for rooms mean. */
export class Rooms {
  private readonly texts = new Map<string, string>();

  constructor(
    private readonly catalog: Catalog,
    private readonly enums: Enums,
    private readonly visible: Visibility,
    private readonly labelOf: (id: string) => string,
  ) {}

  /** Folded, between bars: all that a room and the floors above it are called. */
  textOf(roomId: string): string {
    let text = this.texts.get(roomId);
    if (text === undefined) {
      const rooms = this.withFloors(roomId);
      const own = rooms.map(({ id, nameText }) => `${nameText}${fold(this.labelOf(id))}|`).join('');
      const side = rooms.length === 0 ? [] : isOutdoors(own) ? OUTDOORS : INDOORS;
      text = `${own}${[...synonymsOf(own), ...side].map((name) => `${name}|`).join('')}`;
      this.texts.set(roomId, text);
    }
    return text;
  }

  isOutdoors(roomId: string): boolean {
    return this.withFloors(roomId).some(({ nameText }) => isOutdoors(nameText));
  }

  /** Fails with the rooms there are, unless the text names a room, a floor, indoors, outdoors or a list of these. */
  resolve(typed: string): Area {
    const area = this.find(typed);
    if (area) return area;
    const parts = typed.split(LIST_SEPARATOR).filter(Boolean);
    if (parts.length > 1) return union(parts.map((part) => this.resolve(part)));
    return within(this.enums.resolve('rooms', typed, this.visible).id);
  }

  /** Undefined where the text is no room, or fits several. */
  find(typed: string): Area | undefined {
    const named = this.enums.named('rooms', typed, this.visible);
    if (named.length > 0) return named.length === 1 ? within(named[0]!.id) : undefined;
    const word = fold(typed).replace(PREPOSITION, '');
    if (EVERYWHERE.includes(word)) return {};
    if (OUTDOORS.includes(word) || INDOORS.includes(word))
      return { holds: (id) => this.textOf(id).includes(`|${word}|`) };
    const rooms = this.enums.list('rooms').filter(this.visible);
    const same = rooms.filter(({ nameText }) => nameText.includes(`|${word}|`) || synonymsOf(nameText).includes(word));
    if (same.length > 0) return same.length === 1 ? within(same[0]!.id) : undefined;
    const near = rooms.filter(({ nameText }) => nameText.split('|').some((name) => isOneTypoAway(word, name)));
    return near.length === 1 ? { ...within(near[0]!.id), isGuess: true } : undefined;
  }

  private withFloors(roomId: string): Entry[] {
    return this.catalog.entriesOf(lineage(roomId).slice(0, -2)).filter(this.visible);
  }
}

function within(id: string): Area {
  return { id, holds: (roomId) => isWithin(roomId, id) };
}

export function union(areas: Area[]): Area {
  if (areas.length === 1) return areas[0]!;
  const isWhole = areas.length === 0 || areas.some(({ holds }) => !holds);
  return {
    holds: isWhole ? undefined : (roomId): boolean => areas.some(({ holds }) => holds!(roomId)),
    isGuess: areas.some(({ isGuess }) => isGuess) || undefined,
  };
}
