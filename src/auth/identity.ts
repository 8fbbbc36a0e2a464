import type { Caller } from '../access/caller.js';

/** What a valid credential proves. */
export interface Identity {
  caller: Caller;
  /** The resource that a token was issued for, where its verifier cannot compare that itself. */
  audience?: string;
  /** Asked every second while a response is open, so that a revoked credential loses its streams. */
  isStillValid: () => Promise<boolean>;
}

/** One kind of bearer token. */
export interface TokenVerifier {
  /** Undefined for a token of another kind or an unknown one; text, which the client is told, for a refused one. */
  verify(token: string): Promise<Identity | string | undefined>;
  /** For a `Caller.credential` that it issued, whether that still stands; undefined for any other. */
  stillGrants(credential: string): Promise<boolean | undefined>;
}
