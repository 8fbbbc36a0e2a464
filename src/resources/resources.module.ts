import { Module } from '@nestjs/common';
import { DevicesModule } from '../devices/devices.module.js';
import { ObjectsModule } from '../objects/objects.module.js';
import { ScenesModule } from '../scenes/scenes.module.js';
import { SearchModule } from '../search/search.module.js';
import { StatesModule } from '../states/states.module.js';
import { SystemModule } from '../system/system.module.js';
import { HomeResource } from './home.resource.js';
import { LogResource } from './log.resource.js';
import { ObjectResource } from './object.resource.js';
import { StateResource } from './state.resource.js';

@Module({
  imports: [StatesModule, ObjectsModule, SystemModule, DevicesModule, ScenesModule, SearchModule],
  providers: [HomeResource, StateResource, ObjectResource, LogResource],
})
export class ResourcesModule {}
