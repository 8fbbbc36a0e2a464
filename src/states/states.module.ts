import { Module } from '@nestjs/common';
import { ChangesModule } from '../changes/changes.module.js';
import { AdapterStates } from './adapter-states.js';
import { StatePlanner } from './state-planner.js';
import { StateReader } from './state-reader.js';
import { StateValues } from './state-values.js';
import { StateWriter } from './state-writer.js';

const SERVICES = [AdapterStates, StatePlanner, StateReader, StateValues, StateWriter];

@Module({ imports: [ChangesModule], providers: SERVICES, exports: [...SERVICES, ChangesModule] })
export class StatesModule {}
