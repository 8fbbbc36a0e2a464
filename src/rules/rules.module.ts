import { Module } from '@nestjs/common';
import { ControlModule } from '../control/control.module.js';
import { ObjectsModule } from '../objects/objects.module.js';
import { ScenesModule } from '../scenes/scenes.module.js';
import { StatesModule } from '../states/states.module.js';
import { SystemModule } from '../system/system.module.js';
import { ActionPlanner } from './action-planner.js';
import { AutomationWriter } from './automation-writer.js';
import { Automations } from './automations.js';
import { RulePlanner } from './rule-planner.js';
import { ScriptEngines } from './script-engines.js';
import { TriggerPlanner } from './trigger-planner.js';

const SERVICES = [Automations, AutomationWriter];

@Module({
  imports: [StatesModule, ObjectsModule, SystemModule, ControlModule, ScenesModule],
  providers: [...SERVICES, ActionPlanner, RulePlanner, ScriptEngines, TriggerPlanner],
  exports: SERVICES,
})
export class RulesModule {}
