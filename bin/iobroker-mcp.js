#!/usr/bin/env node
import { prepareCheckout } from './checkout.js';
import { ensureNode22 } from './node-22.js';

const args = process.argv.slice(2);
const needsNode22 = ['demo', 'move-store'].includes(args[0]) && !args.includes('--help') && !args.includes('-h');

if (needsNode22) await ensureNode22();
await prepareCheckout();
await import('../dist/cli/main.js');
