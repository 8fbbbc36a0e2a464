import { Module } from '@nestjs/common';
import { ControlModule } from '../control/control.module.js';
import { DiagnosticsModule } from '../diagnostics/diagnostics.module.js';
import { HistoryModule } from '../history/history.module.js';
import { ObjectsModule } from '../objects/objects.module.js';
import { RulesModule } from '../rules/rules.module.js';
import { StatesModule } from '../states/states.module.js';
import { SystemModule } from '../system/system.module.js';
import { TimersModule } from '../timers/timers.module.js';
import { AdapterManager } from './adapters/adapter-manager.js';
import { AdapterOutlook } from './adapters/adapter-outlook.js';
import { AdapterPlanner } from './adapters/adapter-planner.js';
import { AdapterWork } from './adapters/adapter-work.js';
import { Installations } from './adapters/installations.js';
import { BackupMaker } from './backup-maker.js';
import { Comebacks } from './comebacks.js';
import { AliasMaker } from './devices/alias-maker.js';
import { DeviceReplacer } from './devices/device-replacer.js';
import { Matchmaker } from './devices/matchmaker.js';
import { Parties } from './devices/parties.js';
import { AliasPlaces } from './devices/places/aliases.js';
import { Identity } from './devices/places/identity.js';
import { ScenePlaces } from './devices/places/scenes.js';
import { ScriptPlaces } from './devices/places/scripts.js';
import { SeriesPlaces } from './devices/places/series.js';
import { TimerPlaces } from './devices/places/timers.js';
import { ViewPlaces } from './devices/places/views.js';
import { JobBook } from './jobs/job-book.js';
import { Jobs } from './jobs/jobs.js';
import { InstanceConfigurator } from './settings/instance-configurator.js';
import { SettingsPages } from './settings/settings-pages.js';

const SERVICES = [AdapterManager, AliasMaker, BackupMaker, DeviceReplacer, InstanceConfigurator, JobBook];
const PLACES = [AliasPlaces, Identity, ScenePlaces, ScriptPlaces, SeriesPlaces, TimerPlaces, ViewPlaces];

@Module({
  imports: [
    StatesModule,
    ObjectsModule,
    SystemModule,
    ControlModule,
    HistoryModule,
    TimersModule,
    RulesModule,
    DiagnosticsModule,
  ],
  providers: [
    ...SERVICES,
    ...PLACES,
    AdapterOutlook,
    AdapterPlanner,
    AdapterWork,
    Comebacks,
    Installations,
    Jobs,
    Matchmaker,
    Parties,
    SettingsPages,
  ],
  exports: SERVICES,
})
export class UpkeepModule {}
