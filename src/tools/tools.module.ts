import { Module } from '@nestjs/common';
import { InstallationModule } from '../changes/changes.module.js';
import { ControlModule } from '../control/control.module.js';
import { DiagnosticsModule } from '../diagnostics/diagnostics.module.js';
import { HistoryModule } from '../history/history.module.js';
import { RulesModule } from '../rules/rules.module.js';
import { AutomationModule } from '../timers/timers.module.js';
import { AUTOMATION_TOOLS } from './automation/index.js';
import { FILES_TOOLS } from './files/index.js';
import { HISTORY_TOOLS } from './history/index.js';
import { HOME_TOOLS } from './home/index.js';
import { OBJECTS_TOOLS } from './objects/index.js';
import { STATES_TOOLS } from './states/index.js';
import { SYSTEM_TOOLS } from './system/index.js';

@Module({
  imports: [InstallationModule, ControlModule, HistoryModule, AutomationModule, RulesModule, DiagnosticsModule],
  providers: [
    ...HOME_TOOLS,
    ...HISTORY_TOOLS,
    ...STATES_TOOLS,
    ...OBJECTS_TOOLS,
    ...AUTOMATION_TOOLS,
    ...FILES_TOOLS,
    ...SYSTEM_TOOLS,
  ],
})
export class ToolsModule {}
