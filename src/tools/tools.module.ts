import { Module } from '@nestjs/common';
import { ControlModule } from '../control/control.module.js';
import { DiagnosticsModule } from '../diagnostics/diagnostics.module.js';
import { EnergyModule } from '../energy/energy.module.js';
import { FilesModule } from '../files/files.module.js';
import { HistoryModule } from '../history/history.module.js';
import { MessagesModule } from '../messages/messages.module.js';
import { ObjectsModule } from '../objects/objects.module.js';
import { OutlookModule } from '../outlook/outlook.module.js';
import { RulesModule } from '../rules/rules.module.js';
import { ScenesModule } from '../scenes/scenes.module.js';
import { SearchModule } from '../search/search.module.js';
import { StatesModule } from '../states/states.module.js';
import { SystemModule } from '../system/system.module.js';
import { TimersModule } from '../timers/timers.module.js';
import { UpkeepModule } from '../upkeep/upkeep.module.js';
import { AUTOMATION_TOOLS } from './automation/index.js';
import { FILES_TOOLS } from './files/index.js';
import { HISTORY_TOOLS } from './history/index.js';
import { HOME_TOOLS } from './home/index.js';
import { OBJECTS_TOOLS } from './objects/index.js';
import { OUTLOOK_TOOLS } from './outlook/index.js';
import { STATES_TOOLS } from './states/index.js';
import { SYSTEM_TOOLS } from './system/index.js';
import { UPKEEP_TOOLS } from './upkeep/index.js';

@Module({
  imports: [
    StatesModule,
    ObjectsModule,
    FilesModule,
    SystemModule,
    ControlModule,
    HistoryModule,
    ScenesModule,
    MessagesModule,
    SearchModule,
    TimersModule,
    RulesModule,
    DiagnosticsModule,
    UpkeepModule,
    EnergyModule,
    OutlookModule,
  ],
  providers: [
    ...HOME_TOOLS,
    ...HISTORY_TOOLS,
    ...OUTLOOK_TOOLS,
    ...STATES_TOOLS,
    ...OBJECTS_TOOLS,
    ...AUTOMATION_TOOLS,
    ...FILES_TOOLS,
    ...SYSTEM_TOOLS,
    ...UPKEEP_TOOLS,
  ],
})
export class ToolsModule {}
