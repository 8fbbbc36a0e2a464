import { Module } from '@nestjs/common';
import { InstallationModule } from '../changes/changes.module.js';
import { DevicesModule } from '../devices/devices.module.js';
import { InstanceController } from '../system/instance-controller.js';
import { LogReader } from '../system/log-reader.js';
import { Pinger } from '../system/pinger.js';
import { LinkCheck } from './checks/link-check.js';
import { RuntimeCheck } from './checks/runtime-check.js';
import { SystemCheck } from './checks/system-check.js';
import { SceneRuns } from './scene-runs.js';
import { StateExplainer } from './state-explainer.js';
import { StateWriters } from './state-writers.js';
import { References } from './usages/references.js';
import { UsageFinder } from './usages/usage-finder.js';
import { VisProjects } from './usages/vis-projects.js';

const SERVICES = [InstanceController, Pinger, StateExplainer, SystemCheck, UsageFinder];

@Module({
  imports: [InstallationModule, DevicesModule],
  providers: [...SERVICES, LinkCheck, LogReader, References, RuntimeCheck, SceneRuns, StateWriters, VisProjects],
  exports: SERVICES,
})
export class DiagnosticsModule {}
