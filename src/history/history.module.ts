import { Module } from '@nestjs/common';
import { InstallationModule } from '../installation/installation.module.js';
import { HistorySources } from './history-sources.js';
import { History } from './history.js';
import { SampleReader } from './sample-reader.js';

@Module({ imports: [InstallationModule], providers: [History, HistorySources, SampleReader], exports: [History] })
export class HistoryModule {}
