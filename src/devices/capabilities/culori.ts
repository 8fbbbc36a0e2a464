import { createRequire } from 'node:module';
import type * as Culori from 'culori';

const load = createRequire(import.meta.url);

/** Loaded with the first colour, as one file. Its 150 modules would take megabytes in every home. */
export const culori = (): typeof Culori => load('culori') as typeof Culori;
