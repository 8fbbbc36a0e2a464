import { Module } from '@nestjs/common';
import { InstallationModule } from '../installation/installation.module.js';
import { LogResource } from './log.resource.js';
import { ObjectResource } from './object.resource.js';
import { StateResource } from './state.resource.js';

@Module({ imports: [InstallationModule], providers: [StateResource, ObjectResource, LogResource] })
export class ResourcesModule {}
