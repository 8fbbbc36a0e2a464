import { Module } from '@nestjs/common';
import { ControlModule } from '../control/control.module.js';
import { ScenesModule } from '../scenes/scenes.module.js';
import { StatesModule } from '../states/states.module.js';
import { Commands } from './commands.js';
import { Moments } from './moments.js';
import { RevertTimers } from './revert-timers.js';
import { Sun } from './sun.js';
import { TimerBook } from './timer-book.js';
import { TimerClock } from './timer-clock.js';

const SERVICES = [Commands, Moments, Sun, TimerBook];

@Module({
  imports: [StatesModule, ControlModule, ScenesModule],
  providers: [...SERVICES, RevertTimers, TimerClock],
  exports: SERVICES,
})
export class TimersModule {}
