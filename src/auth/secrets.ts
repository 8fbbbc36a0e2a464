import { createHash, randomBytes } from 'node:crypto';

export function newSecret(): string {
  return randomBytes(32).toString('base64url');
}

/** Secrets are random and long, so a plain hash is all that the store needs to hold. */
export function hashOf(secret: string): string {
  return createHash('sha256').update(secret).digest('base64url');
}
