import { Module } from '@nestjs/common';
import { DevicesModule } from '../devices/devices.module.js';
import { StatesModule } from '../states/states.module.js';
import { HistorySources } from './history-sources.js';
import { HistorySubjects } from './history-subjects.js';
import { History } from './history.js';
import { SampleReader } from './sample-reader.js';

@Module({
  imports: [StatesModule, DevicesModule],
  providers: [History, HistorySources, HistorySubjects, SampleReader],
  exports: [History, HistorySources, SampleReader],
})
export class HistoryModule {}
