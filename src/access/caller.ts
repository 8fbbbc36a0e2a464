import type { Action } from './action.js';

export const SCOPES = ['read', 'control', 'configure'] as const;
export type Scope = (typeof SCOPES)[number];

/** Who is asking. Every service takes it first. */
export interface Caller {
  /** An ioBroker user id, such as `system.user.admin`. */
  readonly user: string;
  readonly scopes: readonly Scope[];
  /** What to call the client in the journal: a token's name, an OAuth client's, or the kind of sign-in. */
  readonly client: string;
  /** Names the token, grant or password, so that a timer can ask later whether it still holds. */
  readonly credential?: string;
  /** An administrator at the console. `defaultUser` caps assistants, not them. */
  readonly isOwner?: true;
  /** Present during a changing call. */
  readonly action?: Action;
}
