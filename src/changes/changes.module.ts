import { Module } from '@nestjs/common';
import { AccessModule } from '../access/access.module.js';
import { ActionLog } from '../journal/action-log.js';
import { Foresight } from './foresight.js';
import { Judge } from './judge.js';
import { JobSteps } from './kinds/job-steps.js';
import type { Kind } from './kinds/kind.js';
import { KINDS, Kinds } from './kinds/kinds.js';
import { KnownDevices } from './known-devices.js';
import { Locks } from './locks.js';
import { Standings } from './standings.js';
import { Summaries } from './summaries.js';
import { Undoer } from './undoer.js';
import { TelegramChats } from './telegram-chats.js';
import { WriteGate } from './write-gate.js';

const SERVICES = [ActionLog, JobSteps, Judge, KnownDevices, Locks, Standings, Summaries, Undoer, WriteGate];

@Module({
  imports: [AccessModule],
  providers: [
    ...SERVICES,
    Foresight,
    TelegramChats,
    ...KINDS,
    { provide: Kinds, useFactory: (...kinds: Kind[]): Kinds => new Kinds(kinds), inject: KINDS },
  ],
  exports: [...SERVICES, AccessModule],
})
export class ChangesModule {}
