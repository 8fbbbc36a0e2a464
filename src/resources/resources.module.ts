import { Module } from '@nestjs/common';
import { InstallationModule } from '../changes/changes.module.js';
import { DevicesModule } from '../devices/devices.module.js';
import { AutomationModule } from '../timers/timers.module.js';
import { HomeResource } from './home.resource.js';
import { LogResource } from './log.resource.js';
import { ObjectResource } from './object.resource.js';
import { StateResource } from './state.resource.js';

@Module({
  imports: [InstallationModule, DevicesModule, AutomationModule],
  providers: [HomeResource, StateResource, ObjectResource, LogResource],
})
export class ResourcesModule {}
