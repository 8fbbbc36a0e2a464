import { CORRECTIONS_KEY } from '../../catalog/entry.js';
import { malformed } from '../../common/failure.js';
import type { JsonRecord } from '../../common/json.js';
import { fold } from '../../common/text.js';
import { type Corrections, holderOfCorrections, storedForm } from '../model/corrections.js';
import type { DeviceType } from '../model/device-types.js';
import type { Device } from '../model/device.js';
import { statesIn } from '../slots/slot.js';

const LONGEST_NICKNAME = 100;

/** What is left out stays. Null takes a correction back. */
export interface CorrectionRequest {
  type?: DeviceType | 'auto';
  inverted?: boolean | null;
  ungrouped?: boolean | null;
  ignored?: boolean;
  nicknames?: string[];
}

function cleaned(nicknames: string[]): string[] | undefined {
  const names = nicknames.map((name) => name.trim()).filter(Boolean);
  if (names.some((name) => name.length > LONGEST_NICKNAME || fold(name) === ''))
    throw malformed(`A nickname has letters or digits, and at most ${LONGEST_NICKNAME} characters.`);
  return names.length > 0 ? [...new Set(names)] : undefined;
}

/** The corrections that a request sets. One that it takes back is there, and undefined. */
export function correctionsIn({ type, inverted, ungrouped, ignored, nicknames }: CorrectionRequest): Corrections {
  return {
    ...(type !== undefined && { type: type === 'auto' ? undefined : type }),
    ...(inverted !== undefined && { inverted: inverted ?? undefined }),
    ...(ungrouped !== undefined && { ungrouped: ungrouped ?? undefined }),
    ...(ignored !== undefined && { ignored: ignored || undefined }),
    ...(nicknames !== undefined && { nicknames: cleaned(nicknames) }),
  };
}

/** The state that stores a device's corrections, and the keys of its `common` that change. */
export function storing({ main, slots, corrections }: Device, changed: Corrections): [id: string, common: JsonRecord] {
  const own = [main, ...statesIn(slots)].filter(({ alias }) => Boolean(alias) === Boolean(main.alias));
  const holder = holderOfCorrections(own) ?? main;
  return [holder.id, { custom: { [CORRECTIONS_KEY]: storedForm({ ...corrections, ...changed }) } }];
}
