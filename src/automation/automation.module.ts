import { Module } from '@nestjs/common';
import { ControlModule } from '../control/control.module.js';
import { InstallationModule } from '../installation/installation.module.js';
import { SceneCapture } from './scene-capture.js';
import { SceneRunner } from './scene-runner.js';
import { SceneWriter } from './scene-writer.js';
import { Scenes } from './scenes.js';
import { Commands } from './timers/commands.js';
import { Returns } from './timers/returns.js';
import { TimerBook } from './timers/timer-book.js';
import { TimerClock } from './timers/timer-clock.js';

const SERVICES = [Commands, SceneRunner, Scenes, SceneWriter, TimerBook];

@Module({
  imports: [InstallationModule, ControlModule],
  providers: [...SERVICES, SceneCapture, Returns, TimerClock],
  exports: SERVICES,
})
export class AutomationModule {}
