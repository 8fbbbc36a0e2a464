#!/usr/bin/env node
import { prepareCheckout } from './checkout.js';
import { ensureNode22 } from './node-22.js';

const args = process.argv.slice(2);
const startsIoBroker = args[0] === 'demo' && !args.includes('--help') && !args.includes('-h');

if (startsIoBroker) await ensureNode22();
await prepareCheckout();
await import('../dist/cli/main.js');
