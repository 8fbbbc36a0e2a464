import { Module } from '@nestjs/common';
import { DevicesModule } from '../devices/devices.module.js';
import { FilesModule } from '../files/files.module.js';
import { HistoryModule } from '../history/history.module.js';
import { RulesModule } from '../rules/rules.module.js';
import { StatesModule } from '../states/states.module.js';
import { SystemModule } from '../system/system.module.js';
import { DeviceCheck } from './checks/device-check.js';
import { HistoryCheck } from './checks/history-check.js';
import { HostCheck } from './checks/host-check.js';
import { LinkCheck } from './checks/link-check.js';
import { RuleCheck } from './checks/rule-check.js';
import { RuntimeCheck } from './checks/runtime-check.js';
import { SystemCheck } from './checks/system-check.js';
import { SceneRuns } from './scene-runs.js';
import { ScriptTriggers } from './script-triggers.js';
import { StateExplainer } from './state-explainer.js';
import { StateWriters } from './state-writers.js';
import { ObjectUsages } from './usages/object-usages.js';
import { UsageFinder } from './usages/usage-finder.js';
import { VisProjects } from './usages/vis-projects.js';

const SERVICES = [StateExplainer, SystemCheck, UsageFinder, VisProjects];

@Module({
  imports: [StatesModule, FilesModule, SystemModule, DevicesModule, HistoryModule, RulesModule],
  providers: [
    ...SERVICES,
    DeviceCheck,
    HistoryCheck,
    HostCheck,
    LinkCheck,
    ObjectUsages,
    RuleCheck,
    RuntimeCheck,
    SceneRuns,
    ScriptTriggers,
    StateWriters,
  ],
  exports: SERVICES,
})
export class DiagnosticsModule {}
