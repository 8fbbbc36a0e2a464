import { Module } from '@nestjs/common';
import { ControlModule } from '../control/control.module.js';
import { ObjectsModule } from '../objects/objects.module.js';
import { StatesModule } from '../states/states.module.js';
import { SceneCapture } from './scene-capture.js';
import { SceneRunner } from './scene-runner.js';
import { SceneWriter } from './scene-writer.js';
import { Scenes } from './scenes.js';

const SERVICES = [SceneRunner, Scenes, SceneWriter];

@Module({
  imports: [StatesModule, ObjectsModule, ControlModule],
  providers: [...SERVICES, SceneCapture],
  exports: SERVICES,
})
export class ScenesModule {}
