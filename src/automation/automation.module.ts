import { Module } from '@nestjs/common';
import { HomeModule } from '../home/home.module.js';
import { InstallationModule } from '../installation/installation.module.js';
import { SceneCapture } from './scene-capture.js';
import { SceneRunner } from './scene-runner.js';
import { SceneWriter } from './scene-writer.js';
import { Scenes } from './scenes.js';

const SERVICES = [SceneRunner, Scenes, SceneWriter];

@Module({ imports: [InstallationModule, HomeModule], providers: [...SERVICES, SceneCapture], exports: SERVICES })
export class AutomationModule {}
