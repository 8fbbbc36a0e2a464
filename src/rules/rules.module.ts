import { Module } from '@nestjs/common';
import { ControlModule } from '../control/control.module.js';
import { HistoryModule } from '../history/history.module.js';
import { MessagesModule } from '../messages/messages.module.js';
import { ObjectsModule } from '../objects/objects.module.js';
import { ScenesModule } from '../scenes/scenes.module.js';
import { StatesModule } from '../states/states.module.js';
import { SystemModule } from '../system/system.module.js';
import { TimersModule } from '../timers/timers.module.js';
import { AutomationWriter } from './automation-writer.js';
import { Automations } from './automations.js';
import { Interruptions } from './interruptions.js';
import { Outlines } from './outlines.js';
import { Pauses } from './pauses.js';
import { ActionPlanner } from './planning/action-planner.js';
import { Comparisons } from './planning/comparisons.js';
import { ConditionPlanner } from './planning/condition-planner.js';
import { DeviceActions } from './planning/device-actions.js';
import { Notices } from './planning/notices.js';
import { RulePlanner } from './planning/rule-planner.js';
import { StateActions } from './planning/state-actions.js';
import { Subjects } from './planning/subjects.js';
import { TriggerPlanner } from './planning/trigger-planner.js';
import { Replays } from './replays.js';
import { RuleMemories } from './rule-memories.js';
import { RuleRunner } from './rule-runner.js';
import { ScriptEngines } from './script-engines.js';
import { Warnings } from './warnings.js';

const SERVICES = [
  Automations,
  AutomationWriter,
  Interruptions,
  Outlines,
  RuleMemories,
  RulePlanner,
  RuleRunner,
  ScriptEngines,
];
const PLANNERS = [
  ActionPlanner,
  Comparisons,
  ConditionPlanner,
  DeviceActions,
  Notices,
  StateActions,
  Subjects,
  TriggerPlanner,
];

@Module({
  imports: [
    StatesModule,
    ObjectsModule,
    SystemModule,
    ControlModule,
    ScenesModule,
    HistoryModule,
    MessagesModule,
    TimersModule,
  ],
  providers: [...SERVICES, ...PLANNERS, Pauses, Replays, Warnings],
  exports: SERVICES,
})
export class RulesModule {}
