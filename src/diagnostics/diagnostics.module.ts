import { Module } from '@nestjs/common';
import { DevicesModule } from '../devices/devices.module.js';
import { FilesModule } from '../files/files.module.js';
import { StatesModule } from '../states/states.module.js';
import { SystemModule } from '../system/system.module.js';
import { LinkCheck } from './checks/link-check.js';
import { RuntimeCheck } from './checks/runtime-check.js';
import { SystemCheck } from './checks/system-check.js';
import { SceneRuns } from './scene-runs.js';
import { StateExplainer } from './state-explainer.js';
import { StateWriters } from './state-writers.js';
import { ObjectUsages } from './usages/object-usages.js';
import { UsageFinder } from './usages/usage-finder.js';
import { VisProjects } from './usages/vis-projects.js';

const SERVICES = [StateExplainer, SystemCheck, UsageFinder];

@Module({
  imports: [StatesModule, FilesModule, SystemModule, DevicesModule],
  providers: [...SERVICES, LinkCheck, ObjectUsages, RuntimeCheck, SceneRuns, StateWriters, VisProjects],
  exports: SERVICES,
})
export class DiagnosticsModule {}
