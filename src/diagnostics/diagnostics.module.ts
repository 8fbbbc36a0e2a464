import { Module } from '@nestjs/common';
import { InstallationModule } from '../installation/installation.module.js';
import { Pinger } from './pinger.js';

@Module({ imports: [InstallationModule], providers: [Pinger], exports: [Pinger] })
export class DiagnosticsModule {}
