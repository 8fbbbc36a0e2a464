import { Module } from '@nestjs/common';
import { InstallationModule } from '../installation/installation.module.js';
import { SceneWriter } from './scene-writer.js';

@Module({ imports: [InstallationModule], providers: [SceneWriter], exports: [SceneWriter] })
export class AutomationModule {}
