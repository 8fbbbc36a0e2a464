import { Module } from '@nestjs/common';
import { InstallationModule } from '../changes/changes.module.js';
import { ControlModule } from '../control/control.module.js';
import { AutomationModule } from '../timers/timers.module.js';
import { ActionPlanner } from './action-planner.js';
import { AutomationWriter } from './automation-writer.js';
import { Automations } from './automations.js';
import { RulePlanner } from './rule-planner.js';
import { ScriptEngines } from './script-engines.js';
import { TriggerPlanner } from './trigger-planner.js';

const SERVICES = [Automations, AutomationWriter];

@Module({
  imports: [InstallationModule, ControlModule, AutomationModule],
  providers: [...SERVICES, ActionPlanner, RulePlanner, ScriptEngines, TriggerPlanner],
  exports: SERVICES,
})
export class RulesModule {}
