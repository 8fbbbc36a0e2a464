import { createRequire } from 'node:module';
import { join } from 'node:path';
import { cachedAdapters } from '../../../src/demo/scratch/installation.js';

/** Loads a protocol library that came with the device adapters, so that this project need not depend on it. */
export const loadLibrary: (name: 'mqtt' | 'ws' | 'homematic-xmlrpc') => any = createRequire(
  join(await cachedAdapters('device-adapters'), 'package.json'),
);
