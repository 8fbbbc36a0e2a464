export type FailureCode =
  | 'already_exists'
  | 'ambiguous'
  | 'approval_required'
  | 'broken_alias'
  | 'conflict'
  | 'declined'
  | 'forbidden'
  | 'internal'
  | 'invalid_argument'
  | 'invalid_value'
  | 'irreversible'
  | 'not_found'
  | 'outcome_unknown'
  | 'protected'
  | 'rate_limited'
  | 'read_only'
  | 'timeout'
  | 'too_large'
  | 'unavailable'
  | 'unsupported';

export interface FailureFields {
  error: string;
  code: FailureCode;
  hint: string;
}

/** An expected failure: its message, hint and details are safe to show to the caller. */
export class Failure extends Error {
  constructor(
    readonly code: FailureCode,
    message: string,
    readonly hint: string,
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }

  fields(): FailureFields {
    return { error: this.message, code: this.code, hint: this.hint, ...this.details };
  }

  with(details: Record<string, unknown>, message: string = this.message): Failure {
    return new Failure(this.code, message, this.hint, { ...this.details, ...details });
  }
}

export function malformed(message: string): Failure {
  return new Failure('invalid_argument', `${message} Nothing was written.`, 'Correct it and call again.');
}

/** For an object that a call had found, and that was deleted while the call waited for something. */
export function vanished(id: string): Failure {
  return new Failure(
    'conflict',
    `${id} has just been deleted. Nothing was written.`,
    'Look at what there is now, and repeat the call if it still fits.',
  );
}

export function ownerOnly(message: string): Failure {
  return new Failure('protected', message, 'Only the owner can do this, in ioBroker admin. Do not retry.');
}

/** For batches, where one item's expected failure is a result. Anything unexpected still throws. */
export function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  throw error;
}

export function nothingWritten(error: unknown): never {
  const failure = asFailure(error);
  throw failure.with({}, `${failure.message} Nothing was written.`);
}

export function attempt<T>(work: () => T): T | Failure {
  try {
    return work();
  } catch (error) {
    return asFailure(error);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
