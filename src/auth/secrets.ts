import { randomBytes } from 'node:crypto';

/** Random and long, so a plain hash is all that the store needs to hold. */
export function newSecret(): string {
  return randomBytes(32).toString('base64url');
}
