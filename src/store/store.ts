import { Failure, messageOf } from '../common/failure.js';

/** A kind of document. `Shape` exists only for the compiler. */
export interface Collection<Shape> {
  readonly name: string;
  readonly shape?: Shape;
}

export interface KeyRange {
  /** Only keys that sort before this one. */
  before?: string;
  descending?: boolean;
  limit?: number;
}

export interface WindowCount {
  count: number;
  resetsAt: number;
}

export interface StoredDocument {
  collection: string;
  key: string;
  json: string;
  expiresAt?: number;
}

const AFTER_EVERY_KEY = '\u{10ffff}';

/** The first key that is no longer in the range. */
export function endOf({ before }: KeyRange): string {
  return before ?? AFTER_EVERY_KEY;
}

export function storeUnavailable(cause: unknown): Failure {
  return new Failure(
    'unavailable',
    `The server's store failed: ${messageOf(cause)}.`,
    'The owner must see to it. Try again later.',
  );
}

/** What must outlive a restart: JSON documents by key. Every method is atomic, also across processes. */
export abstract class Store {
  abstract get<T>(collection: Collection<T>, key: string): Promise<T | undefined>;

  /** `expiresAt` is in ms since 1970. An expired document is gone for every method. */
  abstract put<T>(collection: Collection<T>, key: string, value: T, expiresAt?: number): Promise<void>;

  /**
   * Replaces a document with what `change` makes of it, keeps its expiry, and returns the new one. Where there is no
   * document or `change` returns undefined, nothing happens. `change` may run more than once.
   */
  abstract update<T>(
    collection: Collection<T>,
    key: string,
    change: (present: T) => T | undefined,
  ): Promise<T | undefined>;

  /** Deletes a document and returns it. Of several who try at once, one gets it. */
  abstract take<T>(collection: Collection<T>, key: string): Promise<T | undefined>;

  /** In the order of the keys. */
  abstract list<T>(collection: Collection<T>, range?: KeyRange): Promise<[key: string, value: T][]>;

  /** Adds to a counter that starts afresh `windowMs` after its first count. A restart may reset it. */
  abstract count(counter: string, by: number, windowMs: number): Promise<WindowCount>;

  /**
   * Takes all of these locks for `ms`, or none. Their owner may take them again to keep them, and gives them up with an
   * `ms` of 0.
   */
  abstract lock(keys: string[], owner: string, ms: number): Promise<boolean>;

  /** Every document, as of one moment. */
  abstract dump(): Promise<StoredDocument[]>;

  /** Writes all of these into a store that has no documents. False, with nothing written, if it has some. */
  abstract fill(documents: StoredDocument[]): Promise<boolean>;

  abstract ping(): Promise<void>;

  abstract close(): Promise<void>;
}
