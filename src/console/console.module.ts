import { type MiddlewareConsumer, Module, type NestModule } from '@nestjs/common';
import { OAuthRecordsModule } from '../auth/oauth/oauth-records.module.js';
import { ChangesModule } from '../changes/changes.module.js';
import { DevicesModule } from '../devices/devices.module.js';
import { McpModule } from '../mcp/mcp.module.js';
import { formBody } from '../pages/form-body.js';
import { RulesModule } from '../rules/rules.module.js';
import { SystemModule } from '../system/system.module.js';
import { TimersModule } from '../timers/timers.module.js';
import { UpkeepModule } from '../upkeep/upkeep.module.js';
import { AccessPage } from './access/access-page.js';
import { AccessController } from './access/access.controller.js';
import { ActionWordings } from './activity/action-words.js';
import { ActivityPage } from './activity/activity-page.js';
import { ActivityController } from './activity/activity.controller.js';
import { JournalCard } from './activity/journal-card.js';
import { UndoForm } from './activity/undo-form.js';
import { ApprovalController } from './approval.controller.js';
import { AutomationsController } from './automations/automations.controller.js';
import { ConnectController } from './connect/connect.controller.js';
import { ConsoleViews } from './console-view.js';
import { FormShelf } from './form-shelf.js';
import { DeviceController } from './home/device.controller.js';
import { Editor } from './home/editor.js';
import { HomeController } from './home/home.controller.js';
import { LooseStatesController } from './home/loose-states.controller.js';
import { NamesController } from './home/names.controller.js';
import { QuestionController } from './home/question.controller.js';
import { ShortcutController } from './shortcut.controller.js';
import { UpkeepController } from './upkeep/upkeep.controller.js';

@Module({
  imports: [
    ChangesModule,
    DevicesModule,
    TimersModule,
    RulesModule,
    SystemModule,
    UpkeepModule,
    McpModule,
    OAuthRecordsModule,
  ],
  controllers: [
    ApprovalController,
    ConnectController,
    HomeController,
    DeviceController,
    NamesController,
    QuestionController,
    LooseStatesController,
    AutomationsController,
    AccessController,
    ActivityController,
    UpkeepController,
    ShortcutController,
  ],
  providers: [AccessPage, ActionWordings, ActivityPage, ConsoleViews, Editor, FormShelf, JournalCard, UndoForm],
})
export class ConsoleModule implements NestModule {
  configure(consumer: MiddlewareConsumer): void {
    consumer.apply(formBody).forRoutes('approvals', 'console');
  }
}
