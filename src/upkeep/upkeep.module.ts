import { Module } from '@nestjs/common';
import { DiagnosticsModule } from '../diagnostics/diagnostics.module.js';
import { StatesModule } from '../states/states.module.js';
import { SystemModule } from '../system/system.module.js';
import { AdapterManager } from './adapters/adapter-manager.js';
import { AdapterOutlook } from './adapters/adapter-outlook.js';
import { AdapterPlanner } from './adapters/adapter-planner.js';
import { AdapterWork } from './adapters/adapter-work.js';
import { Installations } from './adapters/installations.js';
import { BackupMaker } from './backup-maker.js';
import { Comebacks } from './comebacks.js';
import { JobBook } from './jobs/job-book.js';
import { Jobs } from './jobs/jobs.js';
import { InstanceConfigurator } from './settings/instance-configurator.js';
import { SettingsPages } from './settings/settings-pages.js';

const SERVICES = [AdapterManager, BackupMaker, InstanceConfigurator, JobBook];

@Module({
  imports: [StatesModule, SystemModule, DiagnosticsModule],
  providers: [...SERVICES, AdapterOutlook, AdapterPlanner, AdapterWork, Comebacks, Installations, Jobs, SettingsPages],
  exports: SERVICES,
})
export class UpkeepModule {}
