import { Module } from '@nestjs/common';
import { ChangesModule } from '../changes/changes.module.js';
import { EnumLister } from './enum-lister.js';
import { ObjectPlanner } from './object-planner.js';
import { ObjectReader } from './object-reader.js';
import { ObjectWriter } from './object-writer.js';

const SERVICES = [EnumLister, ObjectPlanner, ObjectReader, ObjectWriter];

@Module({ imports: [ChangesModule], providers: SERVICES, exports: SERVICES })
export class ObjectsModule {}
