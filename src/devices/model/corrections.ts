import { CORRECTIONS_KEY, type Entry } from '../../catalog/entry.js';
import { isRecord, type JsonRecord, textOf, textsOf } from '../../common/json.js';
import { DEVICE_TYPES, type DeviceType } from './device-types.js';

const VERSION = 1;

/** What the owner has said about a device. It outranks all that is recognised. */
export interface Corrections {
  type?: DeviceType;
  /** True turns its direction round; false confirms the present one. */
  inverted?: boolean;
  /** True keeps it out of groups; false lets it in. */
  ungrouped?: boolean;
  ignored?: boolean;
  nicknames?: string[];
  /** For one of several devices that share the object which names them. */
  name?: string;
}

const NONE: Corrections = Object.freeze({});
const flagOf = (value: unknown): boolean | undefined => (typeof value === 'boolean' ? value : undefined);

function storedOn({ extra: { custom } }: Entry): JsonRecord | undefined {
  const stored = isRecord(custom) ? custom[CORRECTIONS_KEY] : undefined;
  return isRecord(stored) ? stored : undefined;
}

export function holderOfCorrections(states: Entry[]): Entry | undefined {
  return states.find(storedOn);
}

export function correctionsOn(states: Entry[]): Corrections {
  const holder = holderOfCorrections(states);
  if (!holder) return NONE;
  const { type, inverted, ungrouped, ignored, nicknames, name } = storedOn(holder)!;
  return {
    type: DEVICE_TYPES.find((known) => known === type),
    inverted: flagOf(inverted),
    ungrouped: flagOf(ungrouped),
    ignored: flagOf(ignored) || undefined,
    nicknames: Array.isArray(nicknames) && nicknames.length > 0 ? textsOf(nicknames) : undefined,
    name: textOf(name) || undefined,
  };
}

/** Null where nothing is left to store. The controller drops an entry that is not `enabled`. */
export function storedForm(corrections: Corrections): JsonRecord | null {
  const given = Object.entries(corrections).filter(([, value]) => value !== undefined);
  return given.length > 0 ? { enabled: true, version: VERSION, ...Object.fromEntries(given) } : null;
}
