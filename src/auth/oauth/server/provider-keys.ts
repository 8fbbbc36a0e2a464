import { generateKeyPairSync, randomUUID } from 'node:crypto';
import type { JWK } from 'oidc-provider';
import type { Collection, Store } from '../../../store/store.js';
import { newSecret } from '../../secrets.js';

export interface ProviderKeys {
  cookie: string;
  /** The provider insists on one, although opaque tokens leave it nothing to sign. */
  signing: JWK;
}

const KEYS: Collection<ProviderKeys> = { name: 'oauth-keys' };

/** Processes that start at once may each add keys. All of them then use the first. */
export async function providerKeys(store: Store): Promise<ProviderKeys> {
  const [first] = await store.list(KEYS, { limit: 1 });
  if (first) return first[1];
  const signing = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ format: 'jwk' });
  await store.put(KEYS, `${Date.now()} ${randomUUID()}`, { cookie: newSecret(), signing });
  return providerKeys(store);
}
