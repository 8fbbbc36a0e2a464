import { Module } from '@nestjs/common';
import { InstallationModule } from '../changes/changes.module.js';
import { ControlModule } from '../control/control.module.js';
import { SceneCapture } from '../scenes/scene-capture.js';
import { SceneRunner } from '../scenes/scene-runner.js';
import { SceneWriter } from '../scenes/scene-writer.js';
import { Scenes } from '../scenes/scenes.js';
import { Commands } from './commands.js';
import { RevertTimers } from './revert-timers.js';
import { TimerBook } from './timer-book.js';
import { TimerClock } from './timer-clock.js';

const SERVICES = [Commands, SceneRunner, Scenes, SceneWriter, TimerBook];

@Module({
  imports: [InstallationModule, ControlModule],
  providers: [...SERVICES, SceneCapture, RevertTimers, TimerClock],
  exports: SERVICES,
})
export class AutomationModule {}
