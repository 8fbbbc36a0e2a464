import type { Action } from './action.js';

/** What a token has that names no scope, and what managing this server takes. */
export const BASIC_SCOPES = ['read', 'control', 'configure'] as const;
export const SCOPES = [...BASIC_SCOPES, 'upkeep'] as const;
export type Scope = (typeof SCOPES)[number];

/** Clients ask for all that is on offer, and switching upkeep on must not empower a token from before. */
export function offeredScopes({ allowUpkeep }: { allowUpkeep: boolean }): readonly Scope[] {
  return allowUpkeep ? SCOPES : BASIC_SCOPES;
}

/** What tells apart the clients that share a credential, as all do where nobody signs in. */
export interface Origin {
  /** What the client calls itself. */
  program: string;
  address: string;
  /** A hash of the credential, the program and, where nobody signs in, the address. */
  key: string;
  session?: string;
}

/** Who is asking. Every service takes it first. */
export interface Caller {
  /** An ioBroker user id, such as `system.user.admin`. */
  readonly user: string;
  readonly scopes: readonly Scope[];
  /** What to call the client in the journal: a token's name, an OAuth client's, or the kind of sign-in. */
  readonly client: string;
  /** Names the token, grant or password, so that a timer can ask later whether it still holds. */
  readonly credential?: string;
  readonly origin?: Origin;
  /**
   * Whether it has only reconnected: its session began after that moment, and the other has been silent since. A
   * session that never had a stream cannot show that it has ended, which leaves a doubt where nobody signs in.
   */
  readonly succeeds?: (session: string | undefined, at: number) => 'yes' | 'probably' | 'no';
  /** An administrator at the console. `defaultUser` caps assistants, not them. */
  readonly isOwner?: true;
  /** Present during a changing call. */
  readonly action?: Action;
}

export function isSameClient(
  caller: Caller,
  earlier: Pick<Caller, 'user' | 'client' | 'origin'> & { at: number },
): 'yes' | 'probably' | 'no' {
  const { user, client, origin, at } = earlier;
  if (user !== caller.user || client !== caller.client || origin?.key !== caller.origin?.key) return 'no';
  return origin?.session === caller.origin?.session ? 'yes' : (caller.succeeds?.(origin?.session, at) ?? 'no');
}
