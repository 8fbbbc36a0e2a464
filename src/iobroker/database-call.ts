import { withDeadline } from '../common/deadline.js';
import { Failure, messageOf } from '../common/failure.js';
import { LIMITS } from '../common/limits.js';

const SECONDS = LIMITS.databaseCallMs / 1000;
const CONNECTION_LOST = /DB closed|Connection is closed|ECONNRE/i;

export function outcomeUnknown(cause: string): Failure {
  return new Failure(
    'outcome_unknown',
    `${cause} The outcome is unknown: the change may have been made, or may still be.`,
    'Read the target to learn what happened before you repeat the change.',
  );
}

export async function reading<T>(call: Promise<T>, ms: number = LIMITS.databaseCallMs): Promise<T> {
  const hint = 'ioBroker is busy or restarting. Try again shortly.';
  try {
    return await withDeadline(
      call,
      ms,
      () => new Failure('timeout', `ioBroker did not answer in ${ms / 1000} s.`, hint),
    );
  } catch (error) {
    if (CONNECTION_LOST.test(messageOf(error))) throw new Failure('unavailable', 'ioBroker is not connected.', hint);
    throw error;
  }
}

/** A queued write still runs when a frozen database thaws, so silence never means that nothing happened. */
export async function writing<T>(call: Promise<T>): Promise<T> {
  try {
    return await withDeadline(call, LIMITS.databaseCallMs, () =>
      outcomeUnknown(`ioBroker did not answer in ${SECONDS} s.`),
    );
  } catch (error) {
    if (error instanceof Failure) throw error;
    if (CONNECTION_LOST.test(messageOf(error))) throw outcomeUnknown('The connection to ioBroker was lost.');
    if (messageOf(error) === 'permissionError') {
      const hint = "ioBroker remembers a user's rights. If they have just been widened, restart this instance.";
      throw new Failure('forbidden', 'ioBroker refused the change for lack of rights.', hint);
    }
    throw new Failure('invalid_argument', `ioBroker refused the change: ${messageOf(error)}`, 'Correct the request.');
  }
}
