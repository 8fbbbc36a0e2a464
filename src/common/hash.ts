import { createHash } from 'node:crypto';

/** Stored tokens, timers and undo data hold these, so the algorithm and the encoding must stay. */
export function hashOf(content: string | Buffer): string {
  return createHash('sha256').update(content).digest('base64url');
}
