import { Global, Module } from '@nestjs/common';
import { Approvals } from './approvals.js';
import { Journal } from './journal.js';
import { Sealer } from './sealer.js';

@Global()
@Module({ providers: [Approvals, Journal, Sealer], exports: [Approvals, Journal, Sealer] })
export class JournalModule {}
