import { join } from 'node:path';
import { packageRoot, prepareCheckout } from './checkout.js';
import { ensureNode22 } from './node-22.js';
import { run } from './run.js';

await ensureNode22();
await prepareCheckout({ builds: !process.argv.includes('vitest.unit.config.ts') });
await run(join(packageRoot, 'node_modules/.bin/vitest'), ['run', ...process.argv.slice(2)], { cwd: packageRoot });
