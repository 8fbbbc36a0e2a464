import type { Entry } from '../catalog/entry.js';
import type { Wording } from '../i18n/wording.js';
import type { ExistingFile, FilePath } from '../iobroker/files-db.js';
import type { GuardedChange } from '../journal/approvals.js';
import type { PossibleValue, Use } from '../references/reference.js';
import type { Delivery } from '../rule-engine/program.js';
import type { StateChange } from './change.js';

/** A state is written. */
export interface StateEffect {
  kind: 'write';
  state: Entry;
  value: PossibleValue;
  /** The value poses as the device's report, or expires. */
  isReport?: boolean;
  /**
   * `made` will happen. `restored` will too, by what had stood there before. `enabled` opens a way, as a new alias
   * does. `named` only brings the state within reach.
   */
  degree: 'made' | 'restored' | 'enabled' | 'named';
  /** The alias, scene or script that does it. */
  through?: Entry;
}

export interface ObjectEffect {
  kind: 'object';
  right: 'create' | 'write' | 'delete';
  entry: Entry;
  was?: Entry;
  restores?: boolean;
  swapsIds?: boolean;
  isUpkeep?: boolean;
  /** The state by which it is changed, such as an instance's `alive`. */
  through?: Entry;
}

/** An edit may alter what the states at and below this id are taken for. */
export interface Concern {
  kind: 'concern';
  id: string;
  edit?: { was: Entry; is: Entry; onlyCorrects: boolean };
}

/** Something that a change does or sets off. Rights, the owner's lists and approvals go by these alone. */
export type Effect =
  | StateEffect
  | ObjectEffect
  | Concern
  /** A state takes a value without being written, which can fire a trigger. */
  | { kind: 'report'; id: string; value: PossibleValue }
  /** A scene or a script comes to run, at any time and with either value. */
  | { kind: 'run'; holder: Entry; restores?: boolean }
  /** An object comes to name this id. */
  | { kind: 'name'; id: string; use: Use }
  /** One of the owner's lists would no longer cover this id. */
  | { kind: 'uncover'; id: string }
  | { kind: 'file'; right: 'write' | 'delete'; path: FilePath; existing?: ExistingFile }
  | { kind: 'code' | 'administer'; what: string }
  | { kind: 'upkeep'; instances: Entry[]; question?: GuardedChange }
  /** An instance's settings change by an edit of its object. With `allowUpkeep`, that is upkeep. */
  | { kind: 'reconfigure'; question: GuardedChange }
  | { kind: 'timer'; isCancelled: boolean }
  | { kind: 'message'; to: Delivery }
  | { kind: 'log' };

/** Effects that a person approves as one. */
export interface Impact {
  effects: Effect[];
  /** What has them: a command, perhaps for later, or an object that is run, saved as `saved`, or else deleted. */
  cause?: { command: StateChange; when?: Wording } | { id: string; saved?: unknown; isRun?: true };
}

export function effectsOf<Kind extends Effect['kind']>(
  effects: Effect[],
  kind: Kind,
): Extract<Effect, { kind: Kind }>[] {
  return effects.filter((effect): effect is Extract<Effect, { kind: Kind }> => effect.kind === kind);
}

/** Without a value, it may be any. */
export function reportOf({ id }: Entry, value?: PossibleValue): Effect {
  return { kind: 'report', id, value };
}

export function impactOf(command: StateChange, when?: Wording): Impact {
  const { entry, target, value, write } = command;
  const made = { kind: 'write', degree: 'made', isReport: write.ack || Boolean(write.expire) } as const;
  const inTarget = entry === target ? [] : [{ ...made, state: target, value: write.val, through: entry }];
  return { effects: [{ ...made, state: entry, value }, ...inTarget], cause: { command, when } };
}
