import { maskText } from '../../access/secrets.js';
import { Failure } from '../../common/failure.js';
import { jsonLength } from '../../common/json.js';
import { abbreviate } from '../../common/text.js';
import type { Change } from '../change.js';
import type { Impact } from '../effect.js';
import type { Step } from '../step.js';

/** What capturing has read, for whoever needs it later in the same action. */
export interface Readout {
  /** The values from just before, with no rights applied. */
  stored: Map<string, ioBroker.State>;
  offline: Set<string>;
}

/** How to take one step back. */
export interface Reversal {
  changes?: Change[];
  /** It has changed since, and that would be overwritten. */
  hasConflict?: boolean;
  notUndone?: string;
}

/** All that the gate and undo need to know of one kind of change. Lists come and go item for item. */
export interface Kind<OwnChange extends Change = Change, OwnStep extends Step = Step> {
  readonly changes: OwnChange['kind'][];
  readonly steps: OwnStep['kind'][];
  /** Its changes and steps take the lock on the configuration. */
  readonly configures?: true;
  /** What it changes, for messages and as its lock. */
  subjectOf(change: OwnChange): string;
  /** What it does by itself. The gate follows that further, and judges it. */
  impactsOf(change: OwnChange): Impact[];
  /** What each would replace. Fails where that is no longer what the change was planned from. */
  capture(changes: OwnChange[], readout: Readout): Promise<Step[][]>;
  apply(change: OwnChange, user: string): Promise<void>;
  /** From how things are now. `steps` come last first; `all` is the whole action. */
  reverse(steps: OwnStep[], all: Step[]): Promise<Reversal[]>;
  /** Before and after as people may see them: shortened, and with secrets masked. */
  describe(step: OwnStep): [before: unknown, after: unknown];
}

const VALUE_CHARACTERS = 300;

export function short(value: unknown): unknown {
  if (typeof value === 'string') return abbreviate(maskText(value), VALUE_CHARACTERS);
  return jsonLength(value) > VALUE_CHARACTERS ? abbreviate(JSON.stringify(value), VALUE_CHARACTERS) : value;
}

export function sidesOf<Image>(
  { before, after }: { before: Image | null; after: Image | null },
  show: (image: Image) => unknown,
): [unknown, unknown] {
  return [before === null ? null : show(before), after === null ? null : show(after)];
}

export function overtaken(id: string): Failure {
  return new Failure(
    'conflict',
    `${id} has just been changed by someone else.`,
    'Read it again, and repeat the call if it still fits.',
  );
}
