import { Module } from '@nestjs/common';
import { ObjectsModule } from '../objects/objects.module.js';
import { StatesModule } from '../states/states.module.js';
import { Backups } from './backups.js';
import { InstanceController } from './instance-controller.js';
import { Inventory } from './inventory.js';
import { LogReader } from './log-reader.js';
import { LogWriter } from './log-writer.js';
import { Logs } from './logs.js';
import { Pinger } from './pinger.js';
import { Repository } from './repository.js';

const SERVICES = [Backups, InstanceController, Inventory, LogReader, Logs, LogWriter, Pinger, Repository];

@Module({ imports: [StatesModule, ObjectsModule], providers: SERVICES, exports: SERVICES })
export class SystemModule {}
