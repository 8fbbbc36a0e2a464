import { type Entry, nameOf } from '../../catalog/entry.js';
import { abbreviate } from '../../common/text.js';
import type { Wording } from '../../i18n/wording.js';
import type { Links } from '../slots/slot.js';
import type { Corrections } from './corrections.js';
import type { DeviceType } from './device-types.js';

/**
 * Whether it is known which value locks or opens: from the adapter, a label or the owner; by ioBroker's convention
 * alone; or not at all.
 */
export type Polarity = 'known' | 'assumed' | 'unknown';

/** What one part of a physical thing was recognised as. */
export interface Thing {
  type: DeviceType;
  /** Why it has that type. */
  reason: Wording;
  /** The state that makes it what it is. */
  main: Entry;
  slots: Links;
  /** The channel, or other branch, that holds it. */
  partId: string;
  /** Set where one branch holds several things: the words that tell this one's states from the others'. */
  stem?: string;
  /** Further channels that drive or report the same output. */
  twinIds: string[];
  /** Its adapter's dialect recognised it, so the names of its states are the adapter's and say nothing. */
  isByDialect: boolean;
  /** A sensor in the housing of something else, which keeps the housing's id and name. */
  isBuiltIn?: true;
  /** Its states exist whether or not it is plugged in. */
  isAddOn?: boolean;
  /** A bare switch of which nothing says what it switches. */
  isGuess?: true;
  polarity: Polarity;
}

/** One physical thing, as its owner would name it. */
export interface Device extends Pick<Thing, 'type' | 'reason' | 'main' | 'slots' | 'polarity' | 'isAddOn'> {
  id: string;
  /** The object whose name it bears. */
  namedBy: Entry;
  /** Tells apart the outputs of one device that have no names of their own. */
  nameSuffix: string;
  /** Folded, between bars: the names it is shown by or spoken to with, then those of its other parts. */
  nameText: string;
  otherNameText: string;
  spokenNames: string[];
  /** The objects through which it can be assigned to a room or function. */
  scope: string[];
  rooms: string[];
  functions: string[];
  corrections: Corrections;
  /** Why a command to a group leaves it alone. */
  ungrouped?: Wording;
  /** Set on a lock, a gate or an alarm system: every state that could move it. */
  guardedIds?: string[];
}

export function deviceName({ namedBy, nameSuffix, corrections }: Device, language: string): string {
  return abbreviate(corrections.name ?? `${nameOf(namedBy, language)} ${nameSuffix}`.trim(), 200);
}

/** Otherwise its name is among its corrections, because it shares the object that names it. */
export function isNamedByObject({ nameSuffix, corrections }: Device): boolean {
  return !nameSuffix && !corrections.name;
}
