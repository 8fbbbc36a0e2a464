import type { Entry } from '../../catalog/entry.js';
import type { Part } from '../model/claims.js';
import type { DeviceType } from '../model/device-types.js';
import type { Evidence } from '../model/evidence.js';
import type { Coding, Value } from '../slots/slot.js';

/** What some of an adapter's states are. Of a dialect's rules the first that fits a state holds. */
export interface Rule extends Coding {
  /**
   * For the state's key, which by default is its id below the device. A group `channel` names the branch that holds one
   * thing, and a group `part` tells several things in one branch apart.
   */
  key: RegExp;
  role?: RegExp;
  valueType?: string;
  writable?: boolean;
  /** For the role and the declared type of the device or channel, joined by a space. */
  holder?: RegExp;
  /** For any of its labels. */
  label?: RegExp;
  /** For its name as the adapter gives it, folded. */
  name?: RegExp;
  /**
   * For the keys of the device's states, each also offered as `key:type:unit`. `<part>` stands for what the group of
   * that name matched.
   */
  beside?: RegExp | RegExp[];
  without?: RegExp;

  /** Without `slot`, `presses` or `also` the state is left out. */
  slot?: string;
  /** By default a writable state is a command, and any other a status. */
  side?: 'status';
  /** For a state that takes several orders: the value or label for each slot. */
  presses?: Record<string, Value>;
  /** Further slots that the state fills, each in a coding of its own. */
  also?: Record<string, Coding & { side?: 'status' }>;
  type?: DeviceType;
  /** In place of the group `part`. */
  part?: string;
}

/** How one adapter lays out its devices. It matches on layout and metadata, never on the names of models. */
export interface Dialect {
  adapters: string[];
  rules: Rule[];
  /** For the start of a state's id: the branch that is one device, where the objects above it do not show that. */
  unit?: RegExp;
  /** Undefined for a state that is no part of a device. */
  keyOf?(state: Entry, evidence: Evidence): string | undefined;
  partOf?(state: Entry, evidence: Evidence): Omit<Part, 'claims'>;
  /** The owner chooses the roles, so writable states that no rule fits count by theirs. Otherwise they are settings. */
  hasOpenRoles?: true;
  /** Its branches hold unrelated things, which the owner has named state by state. */
  isBus?: true;
  /** For a device that reports in another branch: the id of a command's status, and the way back. */
  statusOf?(commandId: string): string | undefined;
  reportsFor?(statusId: string): string | undefined;
}
