import { join } from 'node:path';
import { packageRoot } from './checkout.js';
import { ensureNode22 } from './node-22.js';

await ensureNode22();
const { runnerImport } = await import('vite');
await runnerImport(join(packageRoot, 'catalogs/main.ts'));
